import type { Phase } from '../planning/types.ts';

/** What is kept of one finished MapReduce job. It holds nothing secret. Times are epoch milliseconds. */
export interface PastRun {
  jobId: string;
  name: string;
  user: string;
  queue: string;
  succeeded: boolean;
  /** Ran inside its ApplicationMaster, so its task times say nothing about containers. */
  uberized: boolean;
  tags: string[];
  submittedAt: number;
  /** When the ApplicationMaster's process came up, so after any wait in the queue. */
  masterStartedAt?: number;
  /** When the ApplicationMaster started the job. */
  startedAt: number;
  finishedAt: number;
  firstTaskAt?: number;
  lastMapAt?: number;
  lastTaskAt?: number;
  maps: Phase;
  reduces: Phase;
  /** The quickest reducer, which bounds the cost of merely having one. */
  shortestReduceSeconds?: number;
  /** Median time from one task ending to the next starting, where a phase ran in waves. */
  containerGapSeconds?: number;
  /** Median time from one task starting to the next, in a phase's first wave. */
  grantSeconds?: number;
  /** Mean copy time of reducers that started after the last map. */
  copySeconds?: number;
  masterMb?: number;
  slowStart?: number;
  inputBytes?: number;
  shuffleBytes?: number;
  reduceInputGroups?: number;
  inputPaths: string[];
  outputPaths: string[];
  /** The site's own class that the mapper or reducer is nested in, which is as a rule the driver. */
  driverClass?: string;
  /** A digest of its classes and normalised paths: the same from night to night. */
  fingerprint: string;
}
