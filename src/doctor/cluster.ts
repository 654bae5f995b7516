import type { Config } from '../config/types.ts';
import { messageOf } from '../errors.ts';
import { connectCluster } from '../hadoop/cluster.ts';
import type { Cluster } from '../hadoop/types.ts';
import { formatBytes, plural } from '../report/format.ts';
import { examine, type Finding, Warning } from './finding.ts';

const dayMs = 86_400_000;

async function checkQueue(cluster: Cluster, named: string | undefined): Promise<string> {
  const { queue, mapMb, masterMb } = await cluster.siteDefaults();
  const capacity = await cluster.resourceManager.capacity(named ?? queue);
  if (capacity.warning) throw new Warning(capacity.warning);
  const size = `${capacity.queue} gives ${formatBytes(capacity.capacityMb * 1024 ** 2)}`;
  if (capacity.capacityMb < masterMb + mapMb) {
    throw new Error(`${size}, too little for one job; check that NodeManagers are running, or set hadoop.queue`);
  }
  const jobsAtOnce = Math.floor(capacity.masterLimitMb / masterMb);
  if (jobsAtOnce <= 1) {
    const setting = capacity.scheduler === 'fair' ? 'maxAMShare' : 'maximum-am-resource-percent';
    throw new Warning(`${size} but runs one job at a time, so no order can shorten a batch; raise its ${setting}`);
  }
  return `${size}, up to ${jobsAtOnce} jobs at once (${capacity.scheduler} scheduler)`;
}

async function checkHistory({ jobHistory }: Cluster, user: string): Promise<string> {
  const loss = 'jobs still run, but with no new profiles';
  if (!jobHistory) throw new Warning(`no address is known: ${loss}; set hadoop.job_history`);
  const jobs = await jobHistory.listJobs(Date.now() - 7 * dayMs).catch((error: unknown) => {
    throw new Warning(`${messageOf(error)}; ${loss}`);
  });
  return `${plural(jobs.length, 'job')} of ${user} in the last 7 days`;
}

export async function examineCluster({ hadoop, stateDir }: Config): Promise<Finding[]> {
  let cluster: Cluster;
  try {
    cluster = connectCluster(hadoop, stateDir);
  } catch (error) {
    return [{ check: 'ResourceManager', status: 'failed', detail: messageOf(error) }];
  }
  const history = examine('JobHistory', () => checkHistory(cluster, hadoop.user));
  const resourceManager = await examine('ResourceManager', async () => {
    const { url, version } = await cluster.resourceManager.info();
    return `Hadoop ${version} at ${url}`;
  });
  if (resourceManager.status === 'failed') return [resourceManager, await history];
  return [resourceManager, await examine('queue', () => checkQueue(cluster, hadoop.queue)), await history];
}
