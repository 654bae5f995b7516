import type { Outcome } from '../planning/offline.ts';
import { formatDuration, formatTable, printable } from './format.ts';

const jobsShown = 40;

const percentOver = (value: number, base: number): string =>
  `${(base > 0 ? (100 * (value - base)) / base : 0).toFixed(1)}%`;

/** One policy: its jobs in order, then its totals. */
export function formatOutcome(outcome: Outcome): string {
  const { jobs, makespanSeconds, lowerBoundSeconds, missedDeadlines, withNoise } = outcome;
  const rows = jobs
    .slice(0, jobsShown)
    .map((job, index) => [
      index + 1,
      job.name,
      ...[job.mapsStartSeconds, job.mapsEndSeconds, job.finishSeconds].map(formatDuration),
    ]);
  const lines = [
    formatTable(['#', 'job', 'maps start', 'maps end', 'finish'], rows),
    jobs.length > jobsShown && `and ${jobs.length - jobsShown} more; --json lists them all`,
    '',
    `Makespan ${formatDuration(makespanSeconds)}, ${percentOver(makespanSeconds, lowerBoundSeconds)} over the lower bound of ${formatDuration(lowerBoundSeconds)}.`,
    `Total completion time ${formatDuration(outcome.totalCompletionSeconds)}, mean ${formatDuration(outcome.meanCompletionSeconds)}.`,
    withNoise &&
      `With noise: makespan ${formatDuration(withNoise.makespanSeconds)}, total completion time ${formatDuration(withNoise.totalCompletionSeconds)}.`,
    missedDeadlines.length > 0 && `Deadlines missed: ${printable(missedDeadlines.slice(0, jobsShown).join(', '))}.`,
  ];
  return lines.filter((line) => typeof line === 'string').join('\n');
}

/** Policies side by side. The first is the one that the others are compared with. */
export function formatOutcomes(outcomes: Outcome[]): string {
  const [base] = outcomes as [Outcome];
  const versus = (seconds: number, baseSeconds: number): string =>
    `${formatDuration(seconds)} (${(seconds > 0 ? baseSeconds / seconds : 1).toFixed(2)}x)`;
  const columns: Record<string, (outcome: Outcome) => string | number> = {
    order: ({ policy }) => policy,
    makespan: ({ makespanSeconds }) => versus(makespanSeconds, base.makespanSeconds),
    'total completion': ({ totalCompletionSeconds }) => versus(totalCompletionSeconds, base.totalCompletionSeconds),
    'mean completion': ({ meanCompletionSeconds }) => formatDuration(meanCompletionSeconds),
    'over bound': ({ makespanSeconds, lowerBoundSeconds }) => percentOver(makespanSeconds, lowerBoundSeconds),
  };
  if (outcomes.some(({ missedDeadlines }) => missedDeadlines.length > 0)) {
    columns['deadlines missed'] = ({ missedDeadlines }) => missedDeadlines.length;
  }
  const noisyBase = base.withNoise;
  if (noisyBase) {
    columns['noisy makespan'] = ({ withNoise }) => versus(withNoise!.makespanSeconds, noisyBase.makespanSeconds);
    columns['noisy completion'] = ({ withNoise }) =>
      versus(withNoise!.totalCompletionSeconds, noisyBase.totalCompletionSeconds);
  }
  const rows = outcomes.map((outcome) => Object.values(columns).map((cell) => cell(outcome)));
  const note = `In brackets is the gain over ${base.policy}. No order can end before ${formatDuration(base.lowerBoundSeconds)}.`;
  return `${formatTable(Object.keys(columns), rows)}\n\n${note}`;
}
