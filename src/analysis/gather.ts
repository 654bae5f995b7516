import { dayMs } from '../batch/wall-clock.ts';
import type { Config } from '../config/types.ts';
import { InputError, UnreachableError } from '../errors.ts';
import type { Cluster } from '../hadoop/types.ts';
import { learnOverheads, poolOf } from '../profiling/profile.ts';
import { syncHistory } from '../profiling/sync.ts';
import { plural } from '../report/format.ts';
import type { Store } from '../store/database.ts';
import { pastRunsSince, recentPastRuns } from '../store/history.ts';
import { type Analysis, analyzeNights, queuesOf } from './analyze.ts';
import { groupIntoNights } from './nights.ts';

export interface AnalysisOptions {
  nights: number;
  gapSeconds: number;
  ignoreClock: boolean;
  onProgress?: (jobsRead: number) => void;
}

export interface HistoryAnalysis extends Analysis {
  user: string;
  queue: string;
  capacityMb: number;
  warnings: string[];
}

/** Room for a weekend with no batch, and for the night that the window cuts in two. */
const spareDays = 3;

/** Gives a warning when the server is down and there are stored runs to go on with. */
async function refresh(db: Store, cluster: Cluster, options: Parameters<typeof syncHistory>[2]): Promise<string[]> {
  if (!cluster.jobHistory) {
    throw new InputError('no JobHistory address is known; set hadoop.job_history, such as http://history-host:19888');
  }
  try {
    await syncHistory(db, cluster.jobHistory, options);
    return [];
  } catch (error) {
    if (!(error instanceof UnreachableError) || recentPastRuns(db, 1).length === 0) throw error;
    return [`${error.message}; only the runs stored earlier are used`];
  }
}

/** Reads the user's last nights and analyzes them. It sends the cluster nothing but GET requests. */
export async function analyzeHistory(
  db: Store,
  cluster: Cluster,
  config: Config,
  { nights: count, gapSeconds, ignoreClock, onProgress }: AnalysisOptions,
): Promise<HistoryAnalysis> {
  const site = await cluster.siteDefaults();
  const usual = await cluster.resourceManager.capacity(config.hadoop.queue ?? site.queue);
  const spanMs = (count + spareDays) * dayMs;
  const warnings = await refresh(db, cluster, { clusterMb: usual.clusterMb, spanMs, onProgress });

  const runs = pastRunsSince(db, (recentPastRuns(db, 1)[0]?.finishedAt ?? 0) - spanMs);
  const nights = groupIntoNights(runs, gapSeconds * 1000).slice(-count);
  const [queue = usual.queue, ...otherQueues] = queuesOf(nights);
  const capacity = await cluster.resourceManager.capacity(queue);
  // What others use at this moment says nothing about those nights.
  const pool = poolOf({ ...capacity, clusterUsedMb: 0 }, site, learnOverheads(runs, []), 0, config.launch.maxRunning);

  if (capacity.warning) warnings.push(capacity.warning);
  if (otherQueues.length > 0) {
    warnings.push(`jobs also ran in ${plural(otherQueues.length, 'other queue')}, and the model puts all in ${queue}`);
  }
  if (pool.masterLimitMb < 2 * pool.masterMb) {
    warnings.push(`${queue} admits one ApplicationMaster at a time, so no order can shorten a night; raise its limit`);
  }
  const analysis = analyzeNights(nights, { pool, clusterMb: capacity.clusterMb, ignoreClock });
  return { user: config.hadoop.user, queue, capacityMb: pool.capacityMb, ...analysis, warnings };
}
