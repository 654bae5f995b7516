import type { Forecast } from '../store/rows.ts';
import type { StateCounts } from '../store/runs.ts';
import { jobStates } from '../store/states.ts';
import { formatClock } from './format-time.ts';
import { formatDuration, plural } from './format.ts';
import type { Night, NightJob, NightRun } from './types.ts';

// The sentences that the terminal report, the HTML report and the page have in common.

const slowFactor = 1.5;
const slowMarginSeconds = 30;

function isSlow({ seconds, usualSeconds }: NightJob): boolean {
  if (seconds === undefined || usualSeconds === undefined) return false;
  return seconds >= usualSeconds * slowFactor && seconds >= usualSeconds + slowMarginSeconds;
}

export function keyOf(job: NightJob): string {
  return `${job.batch}/${job.name}`;
}

/** The shortest labels that tell a night's jobs apart. */
export function jobLabeller({ runs }: Night): (job: NightJob) => string {
  const differ = (field: 'batch' | 'date'): boolean => runs.some((run) => run[field] !== runs[0]?.[field]);
  const severalBatches = differ('batch');
  const repeatsBatch = new Set(runs.map((run) => run.batch)).size < runs.length && differ('date');
  return (job) => `${severalBatches ? keyOf(job) : job.name}${repeatsBatch ? ` ${job.date}` : ''}`;
}

export function countsInOrder(counts: StateCounts): [state: string, count: number][] {
  return jobStates.filter((state) => counts[state]).map((state) => [state, counts[state] ?? 0]);
}

/** The worst thing that can be said of a run. */
export function verdictOf({ counts }: NightRun): string {
  return (
    (['failed', 'lost', 'running', 'waiting', 'blocked', 'cancelled'] as const).find((state) => counts[state]) ??
    'succeeded'
  );
}

export function headline({ jobs }: Night): string {
  const count = (...states: string[]): number => jobs.filter((job) => states.includes(job.state)).length;
  if (jobs.length === 0) return 'Nothing has run';
  if (count('succeeded') === jobs.length) {
    return jobs.length === 1 ? 'The one job succeeded' : `All ${jobs.length} jobs succeeded`;
  }
  const rest = ['failed', 'lost', 'blocked', 'cancelled', 'running', 'waiting'].filter((state) => count(state) > 0);
  const succeeded = `${count('succeeded')} of ${plural(jobs.length, 'job')} succeeded`;
  return [succeeded, ...rest.map((state) => `${count(state)} ${state}`)].join(', ');
}

export function describeTimes(run: NightRun, timezone: string): string {
  const start = formatClock(run.startedAt, timezone);
  const predicted = run.forecast ? `, predicted ${formatDuration(run.forecast.makespanSeconds)}` : '';
  if (run.finishedAt) {
    const took = formatDuration((run.finishedAt - run.startedAt) / 1000);
    return `${start} to ${formatClock(run.finishedAt, timezone)}, took ${took}${predicted}`;
  }
  const expected = run.expectedFinishAt ? `, expected to end at ${formatClock(run.expectedFinishAt, timezone)}` : '';
  return `since ${start}${expected}${predicted && `${predicted} in all`}`;
}

/** Both sides come from the planner's model, so this is never worded as a measurement. */
export function describeSaving({ forecast, unseenJobs }: NightRun): string | undefined {
  const unseen = unseenJobs > 0 ? `${plural(unseenJobs, 'job')} had no history to predict from.` : undefined;
  return [forecast && compareWithListed(forecast), unseen].filter(Boolean).join(' ') || undefined;
}

function compareWithListed(forecast: Forecast): string {
  const change = (ours: number, listed: number): string => {
    const percent = Math.round((100 * Math.abs(listed - ours)) / listed);
    if (!percent) return 'at the same time';
    return `${formatDuration(Math.abs(listed - ours))} (${percent}%) ${ours < listed ? 'sooner' : 'later'}`;
  };
  const batch = change(forecast.makespanSeconds, forecast.listedMakespanSeconds);
  const mean = change(forecast.meanCompletionSeconds, forecast.listedMeanCompletionSeconds);
  if (batch === mean && batch === change(1, 1)) return 'Estimate: no gain over the listed order, untuned.';
  return `Estimate, against the listed order, untuned: the batch ends ${batch} and the average job ${mean}.`;
}

export interface Finding {
  jobId: number;
  job: string;
  text: string;
}

export interface Findings {
  blocked: Finding[];
  slow: Finding[];
  /** Missed or at risk. */
  deadlines: Finding[];
  notes: Finding[];
}

export const findingTitles: [keyof Findings, string][] = [
  ['blocked', 'Blocked'],
  ['deadlines', 'Deadlines'],
  ['slow', 'Unusually slow'],
  ['notes', 'Not as asked'],
];

export function findingsOf({ jobs, timezone }: Night): Findings {
  const find = (describe: (job: NightJob) => string | undefined): Finding[] =>
    jobs.flatMap((job) => {
      const text = describe(job);
      return text ? [{ jobId: job.id, job: keyOf(job), text }] : [];
    });
  const isLate = (job: NightJob): boolean => job.deadline?.outlook === 'missed' || job.deadline?.outlook === 'at risk';
  return {
    blocked: find((job) => (job.state === 'blocked' ? (job.detail ?? 'blocked') : undefined)),
    slow: find(describeSlowness),
    deadlines: find((job) => (isLate(job) ? describeDeadline(job, timezone) : undefined)),
    notes: find((job) => job.note),
  };
}

function describeSlowness(job: NightJob): string | undefined {
  const { seconds = 0, usualSeconds = 0 } = job;
  if (!isSlow(job)) return undefined;
  const verb = job.state === 'running' ? 'has run for' : 'took';
  return `${verb} ${formatDuration(seconds)}, usually ${formatDuration(usualSeconds)}`;
}

export function describeDeadline(job: NightJob, timezone: string): string | undefined {
  if (!job.deadline) return undefined;
  const { at, outlook } = job.deadline;
  const end = job.state === 'succeeded' ? job.finishedAt : job.expectedFinishAt;
  const due = `due ${formatClock(at, timezone)}`;
  if (end === undefined) return outlook === 'pending' ? due : `${due}, ${outlook}`;
  const margin = `${formatDuration(Math.abs(end - at) / 1000)} ${end > at ? 'late' : 'early'}`;
  return job.state === 'succeeded' ? `${due}, ${outlook}: ${margin}` : `${due}, ${outlook}: expected ${margin}`;
}

export function describeDeadlinesMet({ jobs }: Night): string | undefined {
  const outlooks = jobs.flatMap((job) => job.deadline?.outlook ?? []);
  const met = outlooks.filter((outlook) => outlook === 'met').length;
  return outlooks.length > 0 ? `${met} of ${plural(outlooks.length, 'deadline')} met` : undefined;
}

export function predictedSeconds({ predicted }: NightJob): number | undefined {
  return predicted && (predicted.to - predicted.from) / 1000;
}

export function optionalDuration(seconds: number | undefined): string | undefined {
  return seconds === undefined ? undefined : formatDuration(seconds);
}
