import { describeProgress } from '../report/activity.ts';
import { formatDuration, formatTable } from '../report/format.ts';
import { applicationsOf, attemptsOfJob } from '../store/attempts.ts';
import type { Store } from '../store/database.ts';
import type { Job } from '../store/rows.ts';
import type { JobState } from '../store/states.ts';

/** A job as `status` and `run` show it. */
export interface JobLine {
  name: string;
  key: string;
  run: number;
  state: JobState;
  held: boolean;
  attempts: number;
  startedAt?: string;
  finishedAt?: string;
  expectedFinishAt?: string;
  seconds?: number;
  exitCode?: number;
  /** The count that warpbeam set. */
  reduces?: number;
  applications: string[];
  detail?: string;
}

const iso = (time?: number): string | undefined => (time === undefined ? undefined : new Date(time).toISOString());

export function jobLine(db: Store, job: Job): JobLine {
  const { name, key, state, startedAt, finishedAt } = job;
  const attempts =
    startedAt === undefined ? [] : attemptsOfJob(db, job.id).filter((attempt) => attempt.state !== 'unstarted');
  const last = attempts.at(-1);
  const applications = last ? applicationsOf(db, last.tag) : [];
  const waitingOnYarn = applications.find((application) => application.state === 'accepted')?.diagnostics;
  const activity = last?.stopCause ? 'being stopped' : describeProgress(last?.progress, waitingOnYarn);
  return {
    name,
    key,
    run: job.runId,
    state,
    held: job.held === 1,
    attempts: attempts.length,
    startedAt: iso(startedAt),
    finishedAt: iso(finishedAt),
    expectedFinishAt: finishedAt ? undefined : iso(job.plan?.finishAt),
    seconds: last && ((last.finishedAt ?? Date.now()) - last.createdAt) / 1000,
    exitCode: last?.exitCode,
    reduces: last?.requestedReduces,
    applications: applications.map(({ id }) => id),
    detail: state === 'running' ? activity : (job.reason ?? last?.note),
  };
}

/** Those that have started come first, in the order in which they did; then the plan's order. */
export function inReleaseOrder(jobs: Job[]): Job[] {
  const last = Number.MAX_SAFE_INTEGER;
  return jobs.toSorted((a, b) => (a.startedAt ?? last) - (b.startedAt ?? last) || (a.rank ?? last) - (b.rank ?? last));
}

export function formatJobs(lines: JobLine[], label: 'name' | 'key'): string {
  const timeOf = ({ seconds, expectedFinishAt, state }: JobLine): string | undefined => {
    if (state !== 'waiting' || !expectedFinishAt) return seconds === undefined ? undefined : formatDuration(seconds);
    return `ends in ~${formatDuration(Math.max(0, Date.parse(expectedFinishAt) - Date.now()) / 1000)}`;
  };
  return formatTable(
    ['JOB', 'STATE', 'TIME', 'REDUCERS', ''],
    lines.map((line) => [
      line[label],
      line.held && line.state === 'waiting' ? 'held' : line.state,
      timeOf(line),
      line.reduces,
      line.detail ?? '',
    ]),
  );
}
