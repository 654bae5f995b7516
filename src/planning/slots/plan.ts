import type { Order } from '../graph.ts';
import { stageTimes, workSeconds } from '../johnson.ts';
import { sum } from '../../profiling/statistics.ts';
import { searchAuto } from '../search/auto.ts';
import { byRule, type Problem } from '../search/problem.ts';
import type { Timeline, Totals } from '../search/simulation.ts';
import type { Objective, OrderName, Plan } from '../types.ts';
import { aloneSeconds, slotLowerBound } from './bounds.ts';
import { SlotSimulation, type SlotBatch } from './simulation.ts';

export function orderOnSlots(batch: SlotBatch, order: OrderName, objective: Objective): Order {
  const { jobs, graph, slots } = batch;
  const problem: Problem = {
    jobs,
    graph,
    released: [],
    open: [...jobs.keys()],
    times: stageTimes(jobs, slots),
    aloneSeconds: jobs.map((job) => aloneSeconds(job, slots)),
    start: SlotSimulation.start(batch),
  };
  return (order === 'auto' ? searchAuto(problem, objective) : byRule(problem, order)).order;
}

export function totalsOnSlots(
  batch: SlotBatch,
  order: Order,
  extras?: Parameters<typeof SlotSimulation.start>[1],
): Totals {
  const simulation = SlotSimulation.start(batch, extras);
  simulation.run({ order, jobs: batch.jobs });
  return simulation.totals;
}

/** Predicts an order in the paper's model. A job counts as released when its first map starts. */
export function planOnSlots(batch: SlotBatch, order: Order): Plan {
  const timeline: Timeline = new Map();
  const { makespan, completion } = totalsOnSlots(batch, order, { timeline });
  return {
    jobs: [...timeline.values()],
    makespanSeconds: makespan,
    totalCompletionSeconds: completion,
    containerSeconds: sum(batch.jobs.map((job) => workSeconds(job.maps) + workSeconds(job.reduces))),
    lowerBoundSeconds: slotLowerBound(batch),
  };
}
