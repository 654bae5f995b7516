import type { QueueCapacity, SiteDefaults } from '../hadoop/types.ts';
import type { Overheads, Pool } from '../planning/types.ts';
import { startUpSeconds } from '../tuning/task-model.ts';
import { learnLaunchSeconds } from './crowding.ts';
import type { PastRun } from './past-run.ts';
import { median, secondsBetween } from './statistics.ts';

/** Used until there is history. */
const statedOverheads: Overheads = {
  clientSeconds: 4,
  masterStartSeconds: 6,
  containerGapSeconds: 1.5,
  commitSeconds: 0.5,
  shuffleBytesPerSecond: 50 * 1024 ** 2,
};

/** A longer wait for a container is other jobs holding the queue, and no overhead. */
const longestIdleWaitSeconds = 5;
/** The same for an ApplicationMaster, whose wait includes fetching the job's files and starting a JVM. */
const longestIdleLaunchSeconds = 20;
/** Each node is offered a container, and can start its JVM, at least this often. */
const slowestNodeSeconds = 1;
/** A smaller copy times a JVM's start and not the network. */
const tellingCopyBytes = 256 * 1024 ** 2;

/** How long a container takes to come when one is free, from waits that also include a full queue. */
function idleWait(seconds: (number | undefined)[], longest: number): number | undefined {
  return median(seconds.filter((value) => value !== undefined && value <= longest));
}

function masterStartSeconds(runs: PastRun[]): number | undefined {
  const setUp = median(runs.map((run) => secondsBetween(run.masterStartedAt, run.startedAt)));
  const launches = runs.map((run) => secondsBetween(run.submittedAt, run.masterStartedAt));
  const launch = idleWait(launches, longestIdleLaunchSeconds);
  return setUp === undefined || launch === undefined ? undefined : setUp + launch;
}

function copyRate({ shuffleBytes = 0, reduces, copySeconds }: PastRun): number | undefined {
  const bytes = shuffleBytes / reduces.tasks;
  return copySeconds && bytes >= tellingCopyBytes ? bytes / copySeconds : undefined;
}

/** What only our own launches show, since JobHistory does not see the driver. */
export type DriverTimes = Required<Pick<Overheads, 'clientSeconds' | 'exitSeconds'>>;

export function learnOverheads(runs: PastRun[], drivers: DriverTimes[]): Overheads {
  const timed = runs.filter((run) => run.succeeded && !run.uberized);
  const gaps = timed.map((run) => run.containerGapSeconds);
  const commits = timed.map((run) => secondsBetween(run.lastTaskAt, run.finishedAt));
  return {
    clientSeconds: median(drivers.map((driver) => driver.clientSeconds)) ?? statedOverheads.clientSeconds,
    exitSeconds: median(drivers.map((driver) => driver.exitSeconds)),
    masterStartSeconds: masterStartSeconds(timed) ?? statedOverheads.masterStartSeconds,
    containerGapSeconds: idleWait(gaps, longestIdleWaitSeconds) ?? statedOverheads.containerGapSeconds,
    grantSeconds: median(timed.map((run) => run.grantSeconds)),
    launchSeconds: learnLaunchSeconds(timed),
    taskStartSeconds: startUpSeconds,
    commitSeconds: median(commits) ?? statedOverheads.commitSeconds,
    shuffleBytesPerSecond: median(timed.map(copyRate)) ?? statedOverheads.shuffleBytesPerSecond,
  };
}

export function poolOf(
  capacity: QueueCapacity,
  site: SiteDefaults,
  overheads: Overheads,
  ourUsedMb: number,
  maxRunning: number,
): Pool {
  // A full or empty cluster is a passing state, so a plan always has room for one job to go on.
  const oneJobMb = site.masterMb + Math.max(site.mapMb, site.reduceMb);
  const capacityMb = Math.max(capacity.capacityMb, oneJobMb);
  // Other tenants take from our part only once they have filled the rest of the cluster.
  const freeForUsMb = capacity.clusterMb - Math.max(0, capacity.clusterUsedMb - ourUsedMb);
  const forAllNodes = (seconds = 0): number => Math.min(seconds, slowestNodeSeconds / capacity.nodes);
  return {
    capacityMb,
    masterLimitMb: capacity.masterLimitMb,
    othersMb: Math.max(0, capacityMb - Math.max(freeForUsMb, oneJobMb)),
    containerMb: site.mapMb,
    masterMb: site.masterMb,
    sharing: capacity.sharing,
    siteSlowStart: site.slowStart,
    maxRunning,
    overheads: {
      ...overheads,
      grantSeconds: forAllNodes(overheads.grantSeconds),
      launchSeconds: forAllNodes(overheads.launchSeconds),
    },
  };
}
