import type { Order } from '../graph.ts';
import type { PlanJob, PlannedJob } from '../types.ts';

/** One way to run a batch. */
export interface Candidate {
  order: Order;
  /** In listed order, each with the reducers, slow start and pace chosen for it. */
  jobs: PlanJob[];
}

/** What the objectives are made of. */
export class Totals {
  makespan = 0;
  completion = 0;
  weightedCompletion = 0;
  /** Summed over the jobs that miss their deadlines. */
  lateness = 0;

  add({ weight = 1, deadlineSeconds = Infinity }: PlanJob, finish: number): void {
    this.makespan = Math.max(this.makespan, finish);
    this.completion += finish;
    this.weightedCompletion += weight * finish;
    this.lateness += Math.max(finish - deadlineSeconds, 0);
  }

  copy(): Totals {
    return Object.assign(new Totals(), this);
  }
}

/** A run of a model that can be paused and forked, so that candidates which begin alike share the work. */
export interface Simulation {
  readonly totals: Totals;
  /** Work done since it was made or forked. The search counts these instead of time, so it is repeatable. */
  readonly steps: number;
  /** Goes on to the end, or until it would have to look at position `pauseAt` of the order. */
  run(candidate: Candidate, pauseAt?: number): void;
  fork(): Simulation;
}

/** Filled in by a simulation that is given one. Jobs enter it as they are released. */
export type Timeline = Map<string, PlannedJob>;

export function recordRelease(timeline: Timeline, job: PlanJob, at: number): PlannedJob {
  const { name, slowStart, pace } = job;
  const times = { releaseSeconds: at, mapsStartSeconds: at, mapsEndSeconds: at, finishSeconds: at };
  const mapLimit = job.mayLimitMaps ? job.maps.runningLimit : undefined;
  const planned = { name, reduces: job.reduces.tasks, slowStart, mapLimit, pace, ...times };
  timeline.set(name, planned);
  return planned;
}
