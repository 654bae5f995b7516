import { groupBy } from '../collections.ts';
import type { Store } from '../store/database.ts';
import { selectJobs } from '../store/jobs.ts';
import { signatureOf } from '../store/signatures.ts';
import { type Curve, fitCurve } from '../tuning/curve.ts';
import { recommend } from '../tuning/recommend.ts';
import { curvesBySize } from '../tuning/signature.ts';
import { tradeOffPoints } from '../tuning/trade-off.ts';
import type { CurveChart } from './charts/types.ts';
import { formatBytes } from './format.ts';

const fittedPoints = 80;

export interface Choice {
  tasks: number;
  reason: string;
}

export function curveChart(
  title: string,
  unit: string,
  curve: Curve,
  choice: Choice,
  unitSeconds?: number,
): CurveChart {
  const { a, b } = fitCurve(curve);
  const points = tradeOffPoints(a, unitSeconds);
  const from = Math.min(curve[0]?.tasks ?? 1, choice.tasks);
  const to = Math.max(curve.at(-1)?.tasks ?? 1, choice.tasks);
  // Even steps in the logarithm put the most points where the curve bends.
  const counts = Array.from({ length: fittedPoints + 1 }, (_, step) => from * (to / from) ** (step / fittedPoints));
  const fit = `Fit: ${a.toFixed(1)} / ${unit} ${b < 0 ? '−' : '+'} ${Math.abs(b).toFixed(1)} seconds.`;
  return {
    title,
    unit,
    notes: [`Chosen: ${choice.tasks}, ${choice.reason}.`, `${fit} Trade-off points: ${points.join(', ') || 'none'}.`],
    samples: curve.map(({ tasks, seconds }) => [tasks, seconds]),
    fitted: curve.length > 1 ? counts.map((tasks) => [tasks, a / tasks + b]) : [],
    tradeOffPoints: points,
    chosen: choice.tasks,
  };
}

/** One chart for each input size that a job's signature has. */
export function signatureCharts(db: Store, key: string): CurveChart[] {
  return [...groupBy(signatureOf(db, key), (sample) => sample.tuned)].flatMap(([tuned, samples]) => {
    const curves = curvesBySize(samples);
    const planned = tuned === 'reduces' ? latestChoice(db, key) : undefined;
    return curves.map(({ inputBytes, curve }) => {
      const { efficient, basis } = recommend(curve);
      const choice = planned ?? { tasks: efficient, reason: `${basis}; recommended, but not in use` };
      const title = inputBytes ? `${key} at ${formatBytes(inputBytes)}` : key;
      return curveChart(title, tuned === 'maps' ? 'maps' : 'reducers', curve, choice);
    });
  });
}

function latestChoice(db: Store, key: string): Choice | undefined {
  const plan = selectJobs(db, 'WHERE key = ? AND plan IS NOT NULL ORDER BY id DESC LIMIT 1', key)[0]?.plan;
  if (!plan?.reduces) return undefined;
  return { tasks: plan.reduces, reason: `in its latest plan${plan.reducesReason ? ` (${plan.reducesReason})` : ''}` };
}
