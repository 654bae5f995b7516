import { afterIndexes, dependencyOrder } from '../dependency-order.ts';
import { hasBit, minimalEdges } from '../minimal-edges.ts';
import { PathTree, pathSegments } from '../path-tree.ts';
import type { PathUse } from '../path-uses.ts';
import { maskSecrets } from '../secrets.ts';
import type { Footprint } from './footprint.ts';

export interface OrderedJob {
  name: string;
  after: string[];
  footprint: Footprint;
}

/** One entry of an `after:` list. */
export interface Edge {
  /** Its place among all such entries in the file, which new history does not change. */
  number: number;
  job: string;
  after: string;
  /** Undefined where history shows none. */
  reason?: string;
}

const bit = (index: number): bigint => 1n << BigInt(index);

/** For each job, the earlier ones with which it shares a path that one of the two writes, and how. */
function pathClashes(jobs: OrderedJob[]): Map<number, string>[] {
  type Use = PathUse & { job: number };
  // Every use is filed as a read, because the tree forgets what stands behind a write.
  const [written, read] = [new PathTree<Use>(), new PathTree<Use>()];
  const phrase = ({ job, verb, path }: Use): string => `${jobs[job]!.name} ${verb} ${maskSecrets(path)}`;
  return jobs.map(({ footprint }, job) => {
    const uses = footprint.kind === 'paths' ? footprint.uses.map((use): Use => ({ ...use, job })) : [];
    const clashes = new Map<number, string>();
    for (const use of uses) {
      const earlier = [written, ...(use.verb === 'reads' ? [] : [read])].flatMap((tree) =>
        tree.conflicts(pathSegments(use.path), true),
      );
      for (const other of earlier)
        if (!clashes.has(other.job)) clashes.set(other.job, `${phrase(other)} and ${phrase(use)}`);
    }
    for (const use of uses) (use.verb === 'reads' ? read : written).add(pathSegments(use.path), false, use);
    return clashes;
  });
}

/** The order that a batch's `after:` lists give, directly or not, and the part of it that there is a reason for. */
export class Orderings {
  readonly edges: Edge[];
  /** Each job comes after those that it follows. All indexes are into this list. */
  readonly jobs: OrderedJob[];
  private readonly indexes: Map<string, number>;
  private readonly clashes: Map<number, string>[];
  /** For each job, the bits of those that it follows for a reason. */
  private readonly justified: bigint[];

  constructor(listed: OrderedJob[]) {
    this.jobs = dependencyOrder(afterIndexes(listed)).order.map((index) => listed[index]!);
    this.indexes = new Map(this.jobs.map(({ name }, index) => [name, index]));
    this.clashes = pathClashes(this.jobs);
    const unknown = this.jobs.reduce(
      (bits, { footprint }, index) => (footprint.kind === 'unknown' ? bits | bit(index) : bits),
      0n,
    );
    this.justified = minimalEdges(afterIndexes(this.jobs)).ancestors.map((ancestors, index) => {
      if (this.jobs[index]!.footprint.kind !== 'paths') return ancestors;
      return ancestors & [...this.clashes[index]!.keys()].reduce((bits, other) => bits | bit(other), unknown);
    });
    this.edges = listed
      .flatMap(({ name: job, after }) => after.map((earlier) => ({ job, after: earlier })))
      .map((edge, index) => ({ number: index + 1, ...edge, reason: this.reasonFor(edge.job, edge.after) }));
  }

  reasonFor(job: string, after: string): string | undefined {
    const [later, earlier] = [this.indexes.get(job)!, this.indexes.get(after)!];
    if (!hasBit(this.justified[later]!, earlier)) return undefined;
    const unknown = [later, earlier].map((index) => this.jobs[index]!.footprint).find(({ kind }) => kind === 'unknown');
    return unknown?.kind === 'unknown'
      ? unknown.why
      : (this.clashes[later]!.get(earlier) ?? `${job} reports on the steps before it`);
  }

  /** Every job's `after` with these edges gone, and with the fewest new ones that keep each justified ordering. */
  without(dropped: Edge[]): Map<string, string[]> {
    const isDropped = new Set(dropped.map(({ job, after }) => `${job}\n${after}`));
    /** Each job's own bit, and those of all that it follows. */
    const upTo: bigint[] = [];
    const lists = this.jobs.map(({ name, after }, index): [string, string[]] => {
      const list = after.filter((earlier) => !isDropped.has(`${name}\n${earlier}`));
      let reached = list.reduce((bits, earlier) => bits | upTo[this.indexes.get(earlier)!]!, 0n);
      for (let lost; (lost = this.justified[index]! & ~reached);) {
        const latest = lost.toString(2).length - 1;
        list.push(this.jobs[latest]!.name);
        reached |= upTo[latest]!;
      }
      upTo.push(reached | bit(index));
      return [name, list];
    });
    return new Map(lists);
  }
}
