import type { Forecast } from '../store/rows.ts';
import type { Placement } from './placements.ts';

export function summarise(placements: Placement[], plannedAt: number): Forecast {
  const secondsTo = (time: number): number => Math.max(0, time - plannedAt) / 1000;
  const planned = placements.map(({ plan }) => secondsTo(plan.finishAt));
  const listed = placements.map(({ plan, listedFinishAt }) => secondsTo(listedFinishAt ?? plan.finishAt));
  const latest = (times: number[]): number => times.reduce((a, b) => Math.max(a, b), 0);
  const mean = (times: number[]): number => times.reduce((a, b) => a + b, 0) / times.length;
  return {
    plannedAt,
    makespanSeconds: latest(planned),
    meanCompletionSeconds: mean(planned),
    listedMakespanSeconds: latest(listed),
    listedMeanCompletionSeconds: mean(listed),
  };
}
