export const orderNames = ['auto', 'fifo', 'mk-jr', 'mk-tct-jr'] as const;
export type OrderName = (typeof orderNames)[number];

export const objectives = ['balanced', 'makespan', 'completion'] as const;
export type Objective = (typeof objectives)[number];

/** A job's maps, or its reducers. Times run from a task's launch, and leave out any wait for maps. */
export interface Phase {
  tasks: number;
  meanSeconds: number;
  /** The slowest task. Without it, all take the mean. */
  longestSeconds?: number;
  /** Granted container size. Without it, the pool's `containerMb`. */
  containerMb?: number;
  /** Hadoop's cap on tasks running at once. */
  runningLimit?: number;
}

/** What a job asks of the cluster. */
export interface JobShape {
  maps: Phase;
  reduces: Phase;
  masterMb?: number;
  /** Undefined when unknown. */
  shuffleBytes?: number;
  /** Time spent off the cluster. A shell step has only this: no tasks, and so no ApplicationMaster. */
  offClusterSeconds?: number;
}

/** How far a released job has got. */
export interface Progress {
  /** `client`: no application yet. `accepted`: waiting for its ApplicationMaster. `ending`: no application is live. */
  stage: 'client' | 'accepted' | 'running' | 'ending';
  secondsInStage: number;
  /** From the ApplicationMaster, when it answers. `progress` is 0 to 1 over the whole phase. */
  maps?: TaskCounts;
  reduces?: TaskCounts;
}

export interface TaskCounts {
  total: number;
  running: number;
  completed: number;
  progress: number;
}

/**
 * How far `auto` relaxes the release rule for a job. `overlap`: its client may start beside another, where both jobs
 * fit in the pool. `early`: that, and it does not wait for room, so that its ApplicationMaster is ready in good time.
 */
export type Pace = 'overlap' | 'early';

/** All times are seconds from the moment of planning. */
export interface PlanJob extends JobShape {
  /** Unique among the jobs planned together. */
  name: string;
  /** Names of jobs that must finish first. */
  after?: string[];
  weight?: number;
  deadlineSeconds?: number;
  notBeforeSeconds?: number;
  /** Set when the user chose it or the job is already released; otherwise `auto` may choose. */
  slowStart?: number;
  /** Other reduce phases that the planner may pick in place of `reduces`, by rising task count. */
  reduceChoices?: Phase[];
  /** `auto` may set `maps.runningLimit`. */
  mayLimitMaps?: boolean;
  /** The job has no profile: its shape is a stand-in. */
  guessed?: boolean;
  /** From the plan, for the release rule. */
  pace?: Pace;
  /** Present once the job is released; such jobs come first, in the order of their release. */
  progress?: Progress;
}

export interface Overheads {
  /** Launch to the ResourceManager accepting the application. */
  clientSeconds: number;
  /** The ApplicationMaster's container being granted to its first request for tasks. */
  masterStartSeconds: number;
  /** A container falling free to the next task's launch in it. */
  containerGapSeconds: number;
  /** The time from one new container to the next, since YARN hands out only so many on each node's heartbeat. */
  grantSeconds?: number;
  /** The time from one JVM's start to the next when every processor is busy with them. */
  launchSeconds?: number;
  /** The part of a task's time that goes on its start. A reducer that comes early has it behind it when the maps end. */
  taskStartSeconds?: number;
  /** The last task ending to the application ending. */
  commitSeconds: number;
  /** How long an ApplicationMaster keeps its container after that. Without it, Hadoop's five seconds. */
  masterLingerSeconds?: number;
  /** The application ending to its driver's exit being seen, which is when dependants may go. */
  exitSeconds?: number;
  /** One reducer's copy rate. */
  shuffleBytesPerSecond: number;
}

/** The part of the cluster that one user may take in one queue. */
export interface Pool {
  capacityMb: number;
  /** Memory that ApplicationMasters may hold; one is always let in. */
  masterLimitMb: number;
  /** Held by other tenants, out of `capacityMb`. */
  othersMb: number;
  /** Sizes for jobs that state none. */
  containerMb: number;
  masterMb: number;
  sharing: 'fifo' | 'fair';
  siteSlowStart: number;
  /** Most drivers alive at once on the edge node. */
  maxRunning: number;
  overheads: Overheads;
}

export interface PlannedJob {
  name: string;
  reduces: number;
  /** Undefined leaves the site's value. */
  slowStart?: number;
  /** Only where `auto` chose it. */
  mapLimit?: number;
  pace?: Pace;
  releaseSeconds: number;
  mapsStartSeconds: number;
  mapsEndSeconds: number;
  finishSeconds: number;
}

export interface Plan {
  /** In release order. */
  jobs: PlannedJob[];
  makespanSeconds: number;
  totalCompletionSeconds: number;
  containerSeconds: number;
  lowerBoundSeconds: number;
}

export interface PlanRequest {
  /** In listed order. */
  jobs: PlanJob[];
  pool: Pool;
  order: OrderName;
  objective: Objective;
  /** The split that the paper's rules rank by. Without it, maps and reducers each count the whole pool. */
  slots?: { map: number; reduce: number };
}
