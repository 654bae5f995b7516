import type { Objective, OrderName } from '../planning/types.ts';

/** `command` is a list of words that no shell interprets. `shell` is a bash script. */
export type Step = { kind: 'command'; words: string[] } | { kind: 'shell'; script: string };

export const injections = ['overlay', 'args', 'none'] as const;
export type Injection = (typeof injections)[number];

export const reducerRules = ['planned', 'efficient', 'fast'] as const;
export type ReducerRule = (typeof reducerRules)[number];

/** Set on a job, its batch or a policy; the nearest to the job wins. */
export interface JobSettings {
  /** `auto` releases the job for tuning, a number is the operator's own count, `keep` changes nothing. */
  reduces?: 'auto' | 'keep' | number;
  reducerRule?: ReducerRule;
  minReduces?: number;
  maxReduces?: number;
  slowStart?: number;
  inject?: Injection;
  queue?: string;
  cwd?: string;
  env?: Record<string, string>;
  timeoutSeconds?: number;
  /** A time of day, or a length of time from the start of the run. */
  deadline?: { timeOfDay: string } | { afterSeconds: number };
  weight?: number;
  retries?: number;
  /** Doubles with each retry. */
  retryDelaySeconds?: number;
  waitTimeoutSeconds?: number;
}

/** Set on a batch or a policy. */
export interface BatchSettings {
  order?: OrderName;
  objective?: Objective;
  /** The paper's slot split, applied as Hadoop's running-task limits. */
  slots?: { map: number; reduce: number };
}

export interface JobSpec extends JobSettings {
  name: string;
  step: Step;
  after: string[];
  inputs: string[];
  outputs: string[];
  waitFor: string[];
  /** Given on the command line: nothing in it is a `{date}` placeholder. */
  verbatim?: boolean;
}

export interface Schedule {
  cron: string;
  catchUp: 'latest' | 'all' | 'none';
  /** What a slot does while an earlier run of the batch is unfinished. */
  overlap: 'queue' | 'skip';
}

/** A checked batch file. Its batch-wide job settings are already copied into `jobs`; `{date}` is still unfilled. */
export interface BatchSpec extends BatchSettings {
  name: string;
  file: string;
  timezone: string;
  schedule?: Schedule;
  jobs: JobSpec[];
}

/** A job as one run will execute it: policies applied and dates filled. */
export interface ResolvedJob extends Omit<JobSpec, 'deadline'> {
  deadlineAt?: number;
  /** The map count of a calibration trial. */
  maps?: number;
}

export interface ResolvedBatch extends BatchSettings {
  name: string;
  /** YYYY-MM-DD. */
  date: string;
  timezone: string;
  order: OrderName;
  objective: Objective;
  jobs: ResolvedJob[];
}
