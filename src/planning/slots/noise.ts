import type { Order } from '../graph.ts';
import { sum } from '../../profiling/statistics.ts';
import { seededRandom } from '../random.ts';
import { totalsOnSlots } from './plan.ts';
import type { SlotBatch } from './simulation.ts';

export interface Noise {
  /** Each task takes its job's mean time, give or take up to this share, drawn uniformly. */
  share: number;
  runs: number;
  seed: number;
}

export interface NoisyMeans {
  makespanSeconds: number;
  totalCompletionSeconds: number;
}

/** The paper's experiment: an order chosen from mean times is run with times that vary from task to task. */
export function meansUnderNoise(batch: SlotBatch, order: Order, { share, runs, seed }: Noise): NoisyMeans {
  const random = seededRandom(seed);
  const timeFactor = (): number => 1 + share * (2 * random() - 1);
  const totals = Array.from({ length: runs }, () => totalsOnSlots(batch, order, { timeFactor }));
  return {
    makespanSeconds: sum(totals.map(({ makespan }) => makespan)) / runs,
    totalCompletionSeconds: sum(totals.map(({ completion }) => completion)) / runs,
  };
}
