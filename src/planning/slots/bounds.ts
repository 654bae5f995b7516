import type { Order } from '../graph.ts';
import { mkJr, stageTimes, type SlotSplit, type StageTimes } from '../johnson.ts';
import { largest } from '../numbers.ts';
import type { JobShape, Phase } from '../types.ts';
import type { SlotBatch } from './simulation.ts';

/** Makespan in the paper's simplified case, where work divides freely: a two-machine flow shop. */
export function flowShopMakespan({ map, reduce }: StageTimes, order: Order): number {
  let mapsEnd = 0;
  let end = 0;
  for (const job of order) {
    mapsEnd += map[job]!;
    end = Math.max(end, mapsEnd) + reduce[job]!;
  }
  return end;
}

const taskSeconds = (phase: Phase): number => (phase.tasks > 0 ? phase.meanSeconds : 0);

/** Lemma 2: independent jobs, in this order, take no longer. */
export function upperBoundOfOrder({ jobs, slots }: SlotBatch, order: Order): number {
  const { map, reduce } = stageTimes(jobs, slots);
  let mapsEnd = 0;
  let longestMap = 0;
  let end = 0;
  for (const job of order) {
    mapsEnd += map[job]!;
    longestMap = Math.max(longestMap, taskSeconds(jobs[job]!.maps));
    end = Math.max(end, mapsEnd + longestMap) + reduce[job]!;
  }
  return end + largest(jobs.map((job) => taskSeconds(job.reduces)));
}

/** What the paper proves about every order of independent jobs. */
export interface PaperBounds {
  /** Lemma 3. */
  lowerSeconds: number;
  upperSeconds: number;
  /** Theorem 1: MK_JR's makespan is within 1 + delta of the best. It can pass 1 for a few long tasks. */
  delta: number;
  /** Theorem 2: the reverse of MK_JR's. */
  worstOrder: Order;
}

export function paperBounds({ jobs, slots }: SlotBatch): PaperBounds {
  const times = stageTimes(jobs, slots);
  const best = mkJr(times);
  const worstOrder = best.toReversed();
  const lowerSeconds = flowShopMakespan(times, best);
  const tails =
    largest(jobs.map((job) => taskSeconds(job.maps))) + largest(jobs.map((job) => taskSeconds(job.reduces)));
  const upperSeconds = flowShopMakespan(times, worstOrder) + tails;
  return { lowerSeconds, upperSeconds, delta: lowerSeconds > 0 ? tails / lowerSeconds : 0, worstOrder };
}

export function aloneSeconds({ maps, reduces }: JobShape, slots: SlotSplit): number {
  return (
    Math.ceil(maps.tasks / slots.map) * maps.meanSeconds + Math.ceil(reduces.tasks / slots.reduce) * reduces.meanSeconds
  );
}

/** Lemma 3's bound, or the longest chain of jobs run alone where that says more. */
export function slotLowerBound(batch: SlotBatch): number {
  const chains = batch.graph.chainSeconds((job) => aloneSeconds(batch.jobs[job]!, batch.slots));
  return Math.max(paperBounds(batch).lowerSeconds, largest(chains));
}
