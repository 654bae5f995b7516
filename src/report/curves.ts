import type { Store } from '../store/database.ts';
import { selectJobs } from '../store/jobs.ts';
import { getSetting } from '../store/settings.ts';
import { latestRunsOf, signatureOf } from '../store/signatures.ts';
import type { FittedCurve } from '../tuning/fit-report.ts';
import { summarise } from '../tuning/summary.ts';
import type { CurveChart } from './charts/types.ts';
import { formatBytes } from './format.ts';

const fittedPoints = 60;

export function curveChart(
  title: string,
  unit: string,
  fitted: FittedCurve,
  chosen: number,
  notes: string[],
): CurveChart {
  const { a, b, curve, tradeOffPoints } = fitted;
  const from = Math.min(curve[0]?.tasks ?? 1, chosen);
  const to = Math.max(curve.at(-1)?.tasks ?? 1, chosen);
  // Even steps in the logarithm put the most points where the curve bends.
  const counts = Array.from({ length: fittedPoints + 1 }, (_, step) => from * (to / from) ** (step / fittedPoints));
  return {
    title,
    unit,
    notes,
    samples: curve.map(({ tasks, seconds }) => [tasks, seconds]),
    fitted: curve.length > 1 ? counts.map((tasks) => [tasks, a / tasks + b]) : [],
    tradeOffPoints,
    chosen,
  };
}

/** One chart for each input size that a job's signature has. */
export function signatureCharts(db: Store, key: string): CurveChart[] {
  const samples = signatureOf(db, key);
  if (samples.length === 0) return [];
  const plan = selectJobs(db, 'WHERE key = ? AND plan IS NOT NULL ORDER BY id DESC LIMIT 1', key)[0]?.plan;
  return summarise(samples, latestRunsOf(db, key), getSetting(db, 'clusterMb')).map((summary) => {
    const { tuned, inputBytes, stale, efficient, fast, basis } = summary;
    const planned = tuned === 'reduces' ? plan?.reduces : undefined;
    const notes = [
      planned
        ? `In its latest plan: ${plan?.reducesReason ?? planned}`
        : 'No plan has set a count yet, so the efficient one is marked.',
      `Efficient: ${efficient} (${basis}). Fast: ${fast}.`,
      ...(stale ? [`Stale, and so not used: ${stale}.`] : []),
    ];
    const title = inputBytes ? `${key} at ${formatBytes(inputBytes)}` : key;
    return curveChart(title, tuned === 'maps' ? 'maps' : 'reducers', summary, planned ?? efficient, notes);
  });
}
