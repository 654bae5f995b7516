import { typedProperties } from '../batch/hadoop-command.ts';
import type { ResolvedJob } from '../batch/types.ts';
import { AuthenticationError, UnreachableError } from '../errors.ts';
import type { QueueCapacity, SiteDefaults } from '../hadoop/types.ts';
import type { Overheads, Pool } from '../planning/types.ts';
import { learnOverheads, poolOf } from '../profiling/profile.ts';
import { recentPastRuns } from '../store/history.ts';
import { setSetting } from '../store/settings.ts';
import { queueKey } from './attempt-properties.ts';
import type { Connections } from './context.ts';
import { recentDriverTimes } from './job-history.ts';

const freshMs = 5000;
const runsForOverheads = 200;

/** The cluster as the planner and the dispatcher see it: a pool for each queue, looked at again every few seconds. */
export class ClusterView {
  private readonly seen = new Map<string, { at: number; capacity: QueueCapacity; ourUsedMb: number }>();
  private overheads?: Overheads;

  constructor(
    private readonly connections: Connections,
    private readonly ourUsedMb: () => number = () => 0,
  ) {}

  site(): Promise<SiteDefaults> {
    return this.connections.cluster.siteDefaults();
  }

  queueOf(spec: ResolvedJob | undefined, site: SiteDefaults): string {
    const own = spec && (typedProperties(spec.step)[queueKey] ?? spec.queue);
    return own ?? this.connections.config.hadoop.queue ?? site.queue;
  }

  relearnOverheads(): Overheads {
    const { db } = this.connections;
    return (this.overheads = learnOverheads(recentPastRuns(db, runsForOverheads), recentDriverTimes(db)));
  }

  async pool(queue: string): Promise<Pool> {
    const site = await this.site();
    let seen = this.seen.get(queue);
    if (!seen || performance.now() - seen.at > freshMs) {
      seen = { capacity: await this.capacity(queue, site), at: performance.now(), ourUsedMb: this.ourUsedMb() };
      this.seen.set(queue, seen);
      setSetting(this.connections.db, 'clusterMb', seen.capacity.clusterMb);
    }
    const overheads = this.overheads ?? this.relearnOverheads();
    return poolOf(seen.capacity, site, overheads, seen.ourUsedMb, this.connections.config.launch.maxRunning);
  }

  /** One job's mistyped queue must not stop the others: it is launched, and YARN says what is wrong. */
  private async capacity(queue: string, site: SiteDefaults): Promise<QueueCapacity> {
    const { resourceManager } = this.connections.cluster;
    try {
      return await resourceManager.capacity(queue);
    } catch (error) {
      if (error instanceof UnreachableError || error instanceof AuthenticationError) throw error;
      return resourceManager.capacity(this.queueOf(undefined, site));
    }
  }
}
