import type { Graph, Order } from '../graph.ts';
import { rules, type RuleName, type StageTimes } from '../johnson.ts';
import type { Random } from '../random.ts';
import type { PlanJob } from '../types.ts';
import type { Candidate, Simulation } from './simulation.ts';

/** Settings for all the jobs that are worth starting from, the likeliest first. */
export type Presets = PlanJob[][];

/** Settings of single jobs that the search may change. */
export interface Choices {
  /** A setting that pays only under quite another order has a search of its own. */
  searches: Presets[];
  vary: (index: number, job: PlanJob, random: Random) => PlanJob;
  /** What a job's settings cost, as a share of the objective. */
  priceOf: (job: PlanJob, index: number) => number;
}

/** A batch in one of the two models. */
export interface Problem {
  jobs: PlanJob[];
  graph: Graph;
  /** Jobs already released. They head every order. */
  released: Order;
  /** The other jobs, as listed. */
  open: Order;
  times: StageTimes;
  /** How long each job takes with the cluster to itself. */
  aloneSeconds: number[];
  /** At time zero. It is only ever forked. */
  start: Simulation;
  choices?: Choices;
}

/** Makes a whole, valid order from an order of the open jobs. */
export function completeOrder({ graph, released }: Problem, open: Order): Order {
  return graph.obey([...released, ...open]);
}

export function byRule(problem: Problem, rule: RuleName): Candidate {
  return { jobs: problem.jobs, order: completeOrder(problem, rules[rule](problem.times, problem.open)) };
}
