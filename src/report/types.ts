import type { Forecast, OwnedApplication, RunKind, UsageSample } from '../store/rows.ts';
import type { StateCounts } from '../store/runs.ts';
import type { AttemptState, JobState } from '../store/states.ts';
import type { CurveChart } from './charts/types.ts';

// Everything here is safe to show: secrets are masked. Times are epoch milliseconds.

/** A stretch of a job's bar. `overhead` is starting, queueing and committing; `other` is work with no known phases. */
export interface Span {
  kind: 'overhead' | 'maps' | 'reduces' | 'other' | 'failed';
  from: number;
  to: number;
}

export type DeadlineOutlook = 'met' | 'missed' | 'at risk' | 'pending';

export interface NightJob {
  id: number;
  batch: string;
  date: string;
  name: string;
  state: JobState;
  /** Why it is in this state, or how far it has got. */
  detail?: string;
  /** Ids of the jobs that it comes after. */
  after: number[];
  attempts: number;
  startedAt?: number;
  finishedAt?: number;
  /** Of its last attempt, so far. */
  seconds?: number;
  /** The median of its recent successes. */
  usualSeconds?: number;
  reduces?: number;
  /** The first plan, made before it started. */
  predicted?: { from: number; to: number };
  /** By the latest plan, while it is unfinished. */
  expectedFinishAt?: number;
  deadline?: { at: number; outlook: DeadlineOutlook };
  spans: Span[];
  expectedSpans: Span[];
  /** What Hadoop did that differed from what was asked. */
  note?: string;
}

/** One run of a batch, or all of a date's single commands. */
export interface NightRun {
  batch: string;
  date: string;
  kind: RunKind;
  counts: StateCounts;
  startedAt: number;
  finishedAt?: number;
  expectedFinishAt?: number;
  /** Jobs that had no history to be planned from. */
  unseenJobs: number;
  /** Estimates, never measurements. */
  forecast?: Forecast;
}

export interface Failure {
  jobId: number;
  job: string;
  date: string;
  state: JobState;
  cause: string;
  nextCommands: string[];
}

export interface Night {
  generatedAt: number;
  timezone: string;
  /** What keeps work from moving, batches that did not start, and a night that is long past. */
  warnings: string[];
  runs: NightRun[];
  failures: Failure[];
  /** In the order in which they started or are to start. */
  jobs: NightJob[];
  usage: UsageSample[];
}

export interface LiveNight extends Night {
  /** Dates that have runs, newest first. */
  dates: string[];
}

export interface AttemptDetail {
  number: number;
  host: string;
  state: AttemptState;
  startedAt: number;
  finishedAt?: number;
  exitCode?: number;
  remarks: string[];
  hasLogs: boolean;
  applications: Pick<OwnedApplication, 'id' | 'state' | 'trackingUrl'>[];
}

export interface PastNight {
  jobId: number;
  date: string;
  state: JobState;
  seconds: number;
  predictedSeconds?: number;
  reduces?: number;
}

export interface JobDetail {
  job: NightJob;
  timezone: string;
  command: string;
  after: { id: number; key: string; state: JobState; reason?: string }[];
  /** Where its times come from, why its place, and why its reducer count. */
  reasons: { times?: string; place?: string; reducers?: string };
  nextCommands: string[];
  attempts: AttemptDetail[];
  /** Oldest first. */
  history: PastNight[];
  curves: CurveChart[];
}

export interface LogChunk {
  text: string;
  nextOffset: number;
}
