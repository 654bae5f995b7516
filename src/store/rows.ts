import type { ResolvedJob } from '../batch/types.ts';
import type { EventKind } from '../config/types.ts';
import type { Application } from '../hadoop/types.ts';
import type { JobShape, Objective, OrderName, PlanJob, Progress } from '../planning/types.ts';
import type { AttemptState, JobState } from './states.ts';

export type RunKind = 'submitted' | 'scheduled' | 'backfill' | 'command' | 'calibration';

/** Estimates, made when the run was first planned. */
export interface Forecast {
  plannedAt: number;
  makespanSeconds: number;
  meanCompletionSeconds: number;
  /** The same jobs, untuned and released in their listed order. */
  listedMakespanSeconds: number;
  listedMeanCompletionSeconds: number;
}

/** One execution of a batch. Times here and below are epoch milliseconds. */
export interface Run {
  id: number;
  batch: string;
  date: string;
  timezone: string;
  kind: RunKind;
  origin: string;
  /** The batch file, from which a rerun takes mended commands. */
  file?: string;
  orderName: OrderName;
  objective: Objective;
  slots?: { map: number; reduce: number };
  createdAt: number;
  /** When its turn came: runs of one batch go one at a time. */
  admittedAt?: number;
  finishedAt?: number;
  forecast?: Forecast;
}

export interface JobPlan extends Pick<PlanJob, 'guessed' | 'pace'> {
  /** With the reduce phase that was chosen. */
  shape: JobShape;
  /** As the file system gave it. */
  inputBytes?: number;
  /** Set only where warpbeam is to set it. */
  reduces?: number;
  slowStart?: number;
  mapLimit?: number;
  releaseAt: number;
  mapsStartAt: number;
  mapsEndAt: number;
  finishAt: number;
  /** Where the times come from, why this place, and why this count: a plain line each. */
  basis: string;
  placeReason: string;
  reducesReason?: string;
  /** What releasing it for tuning would save, by estimate. */
  couldSaveSeconds?: number;
}

export interface Job {
  id: number;
  runId: number;
  name: string;
  key: string;
  state: JobState;
  /** Why it is in this state. Secrets are already masked. */
  reason?: string;
  held: 0 | 1;
  awaitsPaths: 0 | 1;
  waitingSince?: number;
  notBefore: number;
  retriesUsed: number;
  deadlineAt?: number;
  callerPid?: number;
  /** Place in the release order. */
  rank?: number;
  /** Undefined for a step that needs no containers. */
  queue?: string;
  startedAt?: number;
  finishedAt?: number;
  /** Holds secrets: print it through `maskStep`. */
  spec: ResolvedJob;
  plan?: JobPlan;
  firstPlan?: JobPlan;
}

export interface Edge {
  jobId: number;
  afterId: number;
  /** Undefined for the operator's own `after:`. */
  reason?: string;
}

export interface AttemptProgress extends Omit<Progress, 'secondsInStage'> {
  stageSince: number;
  mapsEndedAt?: number;
}

export interface Attempt {
  tag: string;
  jobId: number;
  number: number;
  host: string;
  state: AttemptState;
  reason?: string;
  createdAt: number;
  /** By the ResourceManager's clock. Ours may differ from it, or jump. */
  clusterCreatedAt?: number;
  finishedAt?: number;
  exitCode?: number;
  stopCause?: 'cancel' | 'timeout';
  launchError?: string;
  requestedReduces?: number;
  properties: Record<string, string>;
  ownOutputs?: string[];
  progress?: AttemptProgress;
  readBack: 0 | 1;
  note?: string;
  logsRemoved: 0 | 1;
}

/** An application proven to be an attempt's. `unknown`: neither the ResourceManager nor JobHistory has it any more. */
export interface OwnedApplication extends Pick<
  Application,
  'id' | 'diagnostics' | 'trackingUrl' | 'startedAt' | 'launchedAt' | 'finishedAt' | 'memoryMbSeconds'
> {
  state: Application['state'] | 'unknown';
}

export interface RaisedEvent {
  id: number;
  key: string;
  kind: EventKind;
  batch?: string;
  date?: string;
  job?: string;
  message: string;
  createdAt: number;
  deliveredTo: string[];
  tries: number;
  nextTryAt?: number;
}

export interface UsageSample {
  at: number;
  containers: number;
  ourMb: number;
  othersMb: number;
  capacityMb: number;
}
