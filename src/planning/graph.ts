import { InputError } from '../errors.ts';
import { Heap } from './heap.ts';
import { largest } from './numbers.ts';
import type { PlanJob } from './types.ts';

/** Indexes into the list of jobs, first to go first. */
export type Order = number[];

/** Ties keep their place. */
export function sortedBy(order: Order, key: (job: number) => number): Order {
  return order.toSorted((a, b) => key(a) - key(b));
}

/** Who waits for whom. A name that is not among the jobs has already finished. */
export class Graph {
  readonly parents: number[][];
  readonly children: number[][];
  readonly hasEdges: boolean;
  /** The listed order, with every job after its parents. */
  readonly listed: Order;

  constructor(jobs: PlanJob[]) {
    const indexOf = new Map(jobs.map((job, index) => [job.name, index]));
    this.parents = jobs.map((job) =>
      job.progress ? [] : [...new Set(job.after)].flatMap((name) => indexOf.get(name) ?? []),
    );
    this.children = jobs.map(() => []);
    this.parents.forEach((parents, child) => parents.forEach((parent) => this.children[parent]!.push(child)));
    this.hasEdges = this.parents.some((parents) => parents.length > 0);
    this.listed = this.obey([...jobs.keys()]);
    if (this.listed.length < jobs.length) {
      const placed = new Set(this.listed);
      const stuck = jobs.filter((_, index) => !placed.has(index)).slice(0, 5);
      const names = stuck.map((job) => job.name).join(', ');
      throw new InputError(`"after" goes round in a circle, so ${names} can never start; remove one of the links`);
    }
  }

  /** The same order of all the jobs, except that each is put off until its parents have gone. */
  obey(order: Order): Order {
    if (!this.hasEdges) return order;
    const missing = this.parents.map((parents) => parents.length);
    const putOffAt = new Int32Array(order.length).fill(-1);
    const ready = new Heap<number>();
    const result: Order = [];
    order.forEach((job, position) => {
      if (missing[job]! > 0) putOffAt[job] = position;
      else ready.push(position, job);
      while (ready.size > 0) {
        const placed = ready.pop();
        result.push(placed);
        for (const child of this.children[placed]!) {
          if (--missing[child]! === 0 && putOffAt[child]! >= 0) ready.push(putOffAt[child]!, child);
        }
      }
    });
    return result;
  }

  /** A value for each job, worked out from those of its children. */
  fromChildren<Value>(valueOf: (job: number, children: Value[]) => Value): Value[] {
    const values = new Array<Value>(this.listed.length);
    for (const job of this.listed.toReversed()) {
      values[job] = valueOf(
        job,
        this.children[job]!.map((child) => values[child]!),
      );
    }
    return values;
  }

  /** For each job, the longest chain that starts with it. */
  chainSeconds(secondsOf: (job: number) => number): number[] {
    return this.fromChildren((job, chains) => secondsOf(job) + largest(chains));
  }
}
