import { Graph, type Order } from '../graph.ts';
import { rules, stageTimes, workSeconds, type SlotSplit } from '../johnson.ts';
import { sum } from '../../profiling/statistics.ts';
import { clamp, compareLoosely } from '../numbers.ts';
import type { Totals } from '../search/simulation.ts';
import type { PlanJob } from '../types.ts';
import { totalsOnSlots } from './plan.ts';
import type { SlotBatch } from './simulation.ts';

export const splitAlgorithms = ['mk-sf-jr', 'mk-tct-sf-jr'] as const;
export type SplitAlgorithm = (typeof splitAlgorithms)[number];

export const ruleOf = { 'mk-sf-jr': 'mk-jr', 'mk-tct-sf-jr': 'mk-tct-jr' } as const;

export interface Split {
  batch: SlotBatch;
  order: Order;
  totals: Totals;
}

function trySplit(batch: SlotBatch, algorithm: SplitAlgorithm): Split {
  const order = batch.graph.obey(rules[ruleOf[algorithm]](stageTimes(batch.jobs, batch.slots)));
  return { batch, order, totals: totalsOnSlots(batch, order) };
}

function compareSplits(a: Split, b: Split): number {
  return (
    compareLoosely(a.totals.makespan, b.totals.makespan) ||
    compareLoosely(a.totals.completion, b.totals.completion) ||
    a.batch.slots.map - b.batch.slots.map
  );
}

/** MK_SF_JR and MK_TCT_SF_JR. The answer is that of trying every split; those that cannot win are left out. */
export function bestSplit(jobs: PlanJob[], totalSlots: number, algorithm: SplitAlgorithm): Split {
  const graph = new Graph(jobs);
  const mapWork = sum(jobs.map((job) => workSeconds(job.maps)));
  const reduceWork = sum(jobs.map((job) => workSeconds(job.reduces)));
  const atLeast = (slots: SlotSplit): number => Math.max(mapWork / slots.map, reduceWork / slots.reduce);
  const splits = Array.from({ length: totalSlots - 1 }, (_, index) => ({
    map: index + 1,
    reduce: totalSlots - index - 1,
  }));
  let best: Split | undefined;
  for (const slots of splits.sort((a, b) => atLeast(a) - atLeast(b))) {
    if (best && compareLoosely(atLeast(slots), best.totals.makespan) > 0) break;
    const split = trySplit({ jobs, graph, slots }, algorithm);
    if (!best || compareSplits(split, best) < 0) best = split;
  }
  return best!;
}

/** PCP: the best split of a small total, scaled up. */
export function proportionalSplit(
  jobs: PlanJob[],
  totalSlots: number,
  algorithm: SplitAlgorithm,
  baseSlots: number,
): Split {
  if (baseSlots >= totalSlots) return bestSplit(jobs, totalSlots, algorithm);
  const { batch } = bestSplit(jobs, baseSlots, algorithm);
  const map = clamp(Math.round((batch.slots.map * totalSlots) / baseSlots), 1, totalSlots - 1);
  return trySplit({ ...batch, slots: { map, reduce: totalSlots - map } }, algorithm);
}
