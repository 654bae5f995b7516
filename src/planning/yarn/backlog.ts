import type { Graph, Order } from '../graph.ts';
import { Heap } from '../heap.ts';

/** The jobs not yet released. It reads the order no further than it must, which lets a simulation pause. */
export class Backlog {
  private position = 0;
  /** Jobs that were passed over while blocked and are now ready, by position. */
  private ready = new Heap<number>();

  /** `blockers` counts what each job waits for: its parents, and its start time. */
  constructor(
    private readonly graph: Graph,
    private readonly blockers: Int32Array,
    private readonly passedAt = new Map<number, number>(),
  ) {}

  /** The first job in the order that is ready. */
  first(order: Order, pauseAt: number): number | 'paused' | undefined {
    if (this.ready.size > 0) return this.ready.peek();
    for (; this.position < order.length; this.position++) {
      if (this.position >= pauseAt) return 'paused';
      const job = order[this.position]!;
      if (this.blockers[job] === 0) return job;
      this.passedAt.set(job, this.position);
    }
    return undefined;
  }

  takeFirst(): void {
    if (this.ready.size > 0) this.ready.pop();
    else this.position++;
  }

  unblock(job: number): void {
    if (--this.blockers[job]! > 0) return;
    const position = this.passedAt.get(job);
    if (position !== undefined) this.ready.push(position, job);
  }

  unblockChildren(job: number): void {
    for (const child of this.graph.children[job]!) this.unblock(child);
  }

  copy(): Backlog {
    const backlog = new Backlog(this.graph, this.blockers.slice(), new Map(this.passedAt));
    backlog.position = this.position;
    backlog.ready = this.ready.copy();
    return backlog;
  }
}
