import type { TaskCounts } from '../planning/types.ts';
import type { PastRun } from '../profiling/past-run.ts';

/** Times are epoch milliseconds, and undefined where YARN has none or hides them. */
export interface Application {
  id: string;
  user: string;
  name: string;
  queue: string;
  type: string;
  tags: string[];
  /** `accepted` covers every state before the ApplicationMaster registers. */
  state: 'accepted' | 'running' | 'succeeded' | 'failed' | 'killed';
  diagnostics: string;
  trackingUrl?: string;
  startedAt?: number;
  /** When its ApplicationMaster was launched. */
  launchedAt?: number;
  finishedAt?: number;
  /** 0 to 1. */
  progress: number;
  allocatedMb?: number;
  containers?: number;
  memoryMbSeconds?: number;
}

/** What our user may take in one queue. */
export interface QueueCapacity {
  queue: string;
  scheduler: 'capacity' | 'fair' | 'fifo';
  sharing: 'fifo' | 'fair';
  nodes: number;
  clusterMb: number;
  /** In use on the whole cluster, by anyone. */
  clusterUsedMb: number;
  capacityMb: number;
  masterLimitMb: number;
  /** What the operator should know, such as that the queue does not exist. */
  warning?: string;
}

/** The site's defaults for a MapReduce job, with sizes as YARN would grant them. */
export interface SiteDefaults {
  queue: string;
  mapMb: number;
  reduceMb: number;
  masterMb: number;
  slowStart: number;
  reduces: number;
  /** The most maps that a job may run at once. */
  mapLimit?: number;
  tags: string[];
}

/** Calls that get no answer throw UnreachableError or AuthenticationError. */
export interface ResourceManager {
  /** `startedAt` changes when the ResourceManager restarts or fails over. `now` is its own clock. */
  info(): Promise<{ url: string; version: string; startedAt: number; now?: number }>;
  capacity(queue: string): Promise<QueueCapacity>;
  /** Applications with any of these tags, ended ones included. */
  taggedApplications(tags: string[]): Promise<Application[]>;
  /** Undefined when the ResourceManager does not know it, which does not prove that it never ran. */
  application(id: string): Promise<Application | undefined>;
  /** Undefined when the ApplicationMaster does not answer. */
  taskCounts(id: string): Promise<{ maps: TaskCounts; reduces: TaskCounts } | undefined>;
  /** Asks for the kill; poll `application` to see it done. */
  kill(id: string): Promise<void>;
}

export interface ListedJob {
  jobId: string;
  state: 'succeeded' | 'failed' | 'killed';
  finishedAt: number;
}

export interface JobHistory {
  /** Our user's jobs that finished in the span, oldest first. */
  listJobs(finishedFrom: number, finishedTo?: number): Promise<ListedJob[]>;
  /** Undefined when the server does not have it, or not yet. */
  outcome(jobId: string): Promise<ListedJob | undefined>;
  /** Undefined when the server does not have it, hides it or has not parsed it. */
  pastRun(jobId: string): Promise<PastRun | undefined>;
}

export interface Cluster {
  resourceManager: ResourceManager;
  /** Undefined when no address is configured or discovered. */
  jobHistory?: JobHistory;
  siteDefaults(): Promise<SiteDefaults>;
}
