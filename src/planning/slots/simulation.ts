import type { Graph } from '../graph.ts';
import { Heap } from '../heap.ts';
import type { SlotSplit } from '../johnson.ts';
import { recordRelease, Totals, type Candidate, type Simulation, type Timeline } from '../search/simulation.ts';
import type { PlanJob } from '../types.ts';
import { instant, Slots, type Demand } from './slots.ts';

export interface SlotBatch {
  jobs: PlanJob[];
  graph: Graph;
  slots: SlotSplit;
}

interface Reducers extends Demand {
  index: number;
  position: number;
}

/**
 * The paper's MREstimator. Maps start in the order of submission, a job's reduces wait for its last map, and a free
 * reduce slot goes to the ready job that was submitted first. A job that waits for another holds back those behind it.
 */
export class SlotSimulation implements Simulation {
  totals = new Totals();
  private position = 0;
  /** No job from here on is submitted before this. */
  private submitAt = 0;
  private reduceFrom = 0;
  /** By the end of their maps. */
  private upcoming = new Heap<Reducers>();
  /** By position. */
  private ready = new Heap<Reducers>();

  /** `finishes` is kept only where jobs depend on each other; it is NaN until a job has finished. */
  private constructor(
    private readonly batch: SlotBatch,
    private readonly mapSlots: Slots,
    private readonly reduceSlots: Slots,
    private readonly allHaveMaps: boolean,
    private readonly finishes?: Float64Array,
    private readonly timeline?: Timeline,
  ) {}

  static start(batch: SlotBatch, extras: { timeline?: Timeline; timeFactor?: () => number } = {}): SlotSimulation {
    const { jobs, graph, slots } = batch;
    return new SlotSimulation(
      batch,
      Slots.of(slots.map, extras.timeFactor),
      Slots.of(slots.reduce, extras.timeFactor),
      jobs.every((job) => job.maps.tasks > 0),
      graph.hasEdges ? new Float64Array(jobs.length).fill(NaN) : undefined,
      extras.timeline,
    );
  }

  get steps(): number {
    return this.mapSlots.steps + this.reduceSlots.steps;
  }

  run({ order }: Candidate, pauseAt = Infinity): void {
    for (const end = Math.min(order.length, pauseAt); this.position < end; this.position++) {
      this.submit(order[this.position]!);
      // No job still to come can have reduces ready before this.
      const settledUntil = this.allHaveMaps ? Math.max(this.mapSlots.firstFreeAt, this.submitAt) : this.submitAt;
      while (this.placeReduces(settledUntil));
    }
    if (this.position === order.length) while (this.placeReduces(Infinity));
  }

  fork(): SlotSimulation {
    const { batch, mapSlots, reduceSlots, allHaveMaps, finishes } = this;
    const fork = new SlotSimulation(batch, mapSlots.copy(), reduceSlots.copy(), allHaveMaps, finishes?.slice());
    fork.totals = this.totals.copy();
    fork.position = this.position;
    fork.submitAt = this.submitAt;
    fork.reduceFrom = this.reduceFrom;
    fork.upcoming = this.upcoming.copy((reducers) => ({ ...reducers }));
    fork.ready = this.ready.copy((reducers) => ({ ...reducers }));
    return fork;
  }

  private submit(index: number): void {
    const job = this.batch.jobs[index]!;
    if (this.finishes) this.waitForParents(index, this.finishes);
    const start = job.maps.tasks > 0 ? Math.max(this.mapSlots.firstFreeAt, this.submitAt) : this.submitAt;
    const maps = { left: job.maps.tasks, seconds: job.maps.meanSeconds, end: start };
    if (maps.left > 0) this.mapSlots.place(maps, this.submitAt, Infinity);
    if (this.timeline) recordRelease(this.timeline, job, start).mapsEndSeconds = maps.end;
    const { tasks: left, meanSeconds: seconds } = job.reduces;
    if (left === 0) this.finish(index, maps.end);
    else this.upcoming.push(maps.end, { left, seconds, end: maps.end, index, position: this.position });
  }

  private waitForParents(index: number, finishes: Float64Array): void {
    for (const parent of this.batch.graph.parents[index]!) {
      while (Number.isNaN(finishes[parent]) && this.placeReduces(Infinity));
      this.submitAt = Math.max(this.submitAt, finishes[parent]!);
    }
  }

  /** Serves the first ready job until it is placed or another is ready. False if there is none by `settledUntil`. */
  private placeReduces(settledUntil: number): boolean {
    const { upcoming, ready, reduceSlots } = this;
    if (ready.size === 0) {
      if (upcoming.size === 0) return false;
      if (upcoming.leastKey > Math.max(reduceSlots.firstFreeAt, this.reduceFrom) + instant) {
        if (upcoming.leastKey > settledUntil) return false;
        this.reduceFrom = upcoming.leastKey;
      }
    }
    const now = Math.max(reduceSlots.firstFreeAt, this.reduceFrom);
    while (upcoming.leastKey <= now + instant) {
      const reducers = upcoming.pop();
      ready.push(reducers.position, reducers);
    }
    const first = ready.peek()!;
    reduceSlots.place(first, this.reduceFrom, upcoming.leastKey);
    if (first.left === 0) this.finish(ready.pop().index, first.end);
    return true;
  }

  private finish(index: number, at: number): void {
    const job = this.batch.jobs[index]!;
    this.totals.add(job, at);
    if (this.finishes) this.finishes[index] = at;
    if (this.timeline) this.timeline.get(job.name)!.finishSeconds = at;
  }
}
