import { type Curve, fastestOf, fitCurve, secondsAt } from './curve.ts';
import { tradeOffPoints } from './trade-off.ts';

export interface Recommendation {
  efficient: number;
  fast: number;
  /** Where the efficient count came from, in a few words. */
  basis: string;
}

/** Runtimes this close are not worth more tasks: two runs of one job differ by as much. */
export const asGoodAsBest = 1.05;
/** With no plateau, the elbow is where this share of the whole saving has been made. */
const elbowShare = 0.9;

/** Both counts lie within the curve, and no smaller count on it is as quick as either. */
export function recommend(curve: Curve, unitSeconds?: number): Recommendation {
  const best = fastestOf(curve);
  const first = curve[0] ?? best;
  const firstWithin = (seconds: number): number => (curve.find((point) => point.seconds <= seconds) ?? best).tasks;
  const fast = firstWithin(best.seconds * asGoodAsBest);
  if (fast === first.tasks) {
    return { efficient: fast, fast, basis: curve.length > 1 ? 'more tasks do not help' : 'the only count measured' };
  }
  const [point] = tradeOffPoints(fitCurve(curve).a, unitSeconds);
  if (point === undefined) {
    const elbow = firstWithin(first.seconds - elbowShare * (first.seconds - best.seconds));
    return { efficient: Math.min(elbow, fast), fast, basis: 'the elbow, as there is no trade-off point' };
  }
  const efficient = worthItsTasks(curve, Math.min(Math.max(point, first.tasks), fast));
  const basis = efficient === point ? 'the first trade-off point' : `the sound count nearest trade-off point ${point}`;
  return { efficient, fast, basis };
}

/** `tasks` if the curve is at a new low and still falling there, or else the quickest smaller count. */
function worthItsTasks(curve: Curve, tasks: number): number {
  const upTo = curve.filter((point) => point.tasks <= tasks);
  const quickest = fastestOf(upTo);
  return quickest === upTo.at(-1) && secondsAt(curve, tasks) < quickest.seconds ? tasks : quickest.tasks;
}
