import type { ReducerRule } from '../batch/types.ts';
import type { Phase } from '../planning/types.ts';
import type { PastRun } from '../profiling/past-run.ts';

/** One measured runtime at one task count. A signature is the samples of one job. */
export interface Sample {
  tasks: number;
  seconds: number;
  inputBytes?: number;
}

export interface SignatureSample extends Sample {
  /** BATCH/JOB, or the key of an unnamed command. */
  job: string;
  tuned: 'reduces' | 'maps';
  source: 'import' | 'calibration';
  /** Memory of the cluster that it was measured on, where known. */
  clusterMb?: number;
  recordedAt: number;
}

/** An ordinary run, and the cluster that it ran on where known. */
export type ObservedRun = PastRun & { clusterMb?: number };

export interface AdviceRequest {
  samples: SignatureSample[];
  /** Newest first; only of a driver that launches one job. */
  runs: ObservedRun[];
  /** Counts that we set and with which the job then failed. */
  failedCounts: number[];
  /** The reduce phase that the job would have tonight if left alone. */
  untuned: Phase;
  inputBytes?: number;
  clusterMb: number;
  /** Reducers that can run at once. */
  containers: number;
  /** The time from one new container to the next. */
  grantSeconds?: number;
  rule: ReducerRule;
  min?: number;
  max?: number;
  /** False on a retry or with a deadline at risk: only a count that has already worked is given. */
  mayExperiment: boolean;
}

export interface Advice {
  /** The count to use, with its predicted task times. */
  reduces: Phase;
  /** Larger counts that the planner may pick for a job that holds up the batch. */
  choices: Phase[];
  /** Predicted seconds saved against `untuned`, with the job running alone. */
  savedSeconds: number;
  /** Why this count, in one plain line. */
  reason: string;
}
