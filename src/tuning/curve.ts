import { groupBy } from '../collections.ts';
import { median, sum } from '../profiling/statistics.ts';
import type { Sample } from './types.ts';

/** One runtime for each task count, by rising count. Never empty. */
export type Curve = Sample[];

/** runtime = a / tasks + b, in seconds. */
export interface Fit {
  a: number;
  b: number;
}

/** Repeats of a count give their median, so that one bad night does not bend the curve. */
export function curveOf(samples: Sample[]): Curve {
  return [...groupBy(samples, (sample) => sample.tasks)]
    .map(([tasks, repeats]) => ({ tasks, seconds: median(repeats.map((sample) => sample.seconds)) ?? 0 }))
    .sort((left, right) => left.tasks - right.tasks);
}

/** Least squares. One count alone shows no slope, and gives a = 0. */
export function fitCurve(curve: Curve): Fit {
  const meanInverse = sum(curve.map((point) => 1 / point.tasks)) / curve.length;
  const meanSeconds = sum(curve.map((point) => point.seconds)) / curve.length;
  const spread = sum(curve.map((point) => (1 / point.tasks - meanInverse) ** 2));
  const together = sum(curve.map((point) => (1 / point.tasks - meanInverse) * (point.seconds - meanSeconds)));
  const a = spread > 0 ? together / spread : 0;
  return { a, b: meanSeconds - a * meanInverse };
}

/** Follows a/x + b from each point to the next, and stays level beyond the ends. */
export function secondsAt(curve: Curve, tasks: number): number {
  const below = curve.findLast((point) => point.tasks <= tasks);
  const above = curve.find((point) => point.tasks > tasks);
  if (!below || !above) return (below ?? above)?.seconds ?? 0;
  const { a, b } = fitCurve([below, above]);
  return a / tasks + b;
}

/** As `secondsAt`, but beyond the ends the fit's a/x carries on. A rising curve's does not: it would fall below zero. */
export function extendedSecondsAt(curve: Curve, tasks: number): number {
  const end = Math.min(Math.max(tasks, curve[0]?.tasks ?? tasks), curve.at(-1)?.tasks ?? tasks);
  const seconds = secondsAt(curve, end);
  const work = Math.min(Math.max(fitCurve(curve).a, 0), seconds * end);
  return seconds + work * (1 / tasks - 1 / end);
}

export function fastestOf(curve: Curve): Sample {
  return curve.reduce((best, point) => (point.seconds < best.seconds ? point : best));
}
