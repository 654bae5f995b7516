import { localHost } from '../launch/types.ts';
import { shouldRelease } from '../planning/release.ts';
import { beginAttempt, nextAttemptOf } from '../store/attempts.ts';
import { inTransaction, sql, storeVersion } from '../store/database.ts';
import { dependenciesMet, isOtherwiseReady, selectJobs } from '../store/jobs.ts';
import type { Attempt, Job } from '../store/rows.ts';
import { getRun } from '../store/runs.ts';
import { getSetting } from '../store/settings.ts';
import { propertiesFor } from './attempt-properties.ts';
import type { ClusterView } from './cluster-view.ts';
import type { AgentContext } from './context.ts';
import { credentialsWork } from './credentials.ts';
import { earlierAttemptsAreOver } from './earlier-attempts.ts';
import { KeptPlaces } from './kept-places.ts';
import type { Launches } from './launches.ts';
import { asPlanned, liveJobs } from './live-jobs.ts';
import { resourceManagerSource } from './watcher.ts';

const isReady = `${isOtherwiseReady} AND ${dependenciesMet}`;

/** Releases jobs in the plan's order, each just in time. What it has not released can still be planned again. */
export class Dispatcher {
  /** Looking through thousands of jobs that all wait is most of an idle turn, so it is not repeated for nothing. */
  private nothingReady?: { storeVersion: string; until: number };
  private readonly keptPlaces: KeptPlaces;

  constructor(
    private readonly context: AgentContext,
    private readonly view: ClusterView,
    private readonly launches: Launches,
  ) {
    this.keptPlaces = new KeptPlaces(context.db);
  }

  async releaseDueJobs(): Promise<void> {
    const { db, config, problems } = this.context;
    if (this.isPaused()) return;
    for (const queue of this.queuesWithReadyJobs()) {
      for (let job = this.nextIn(queue); job; job = this.nextIn(queue)) {
        // Without the ResourceManager, nothing that is launched could be followed or stopped.
        if (liveJobs(db).length >= config.launch.maxRunning || problems.has(resourceManagerSource)) return;
        if (!(await this.isDue(job)) || !(await this.release(job))) break;
      }
    }
  }

  private queuesWithReadyJobs(): (string | null)[] {
    const { db } = this.context;
    const [version, now] = [storeVersion(db), Date.now()];
    if (this.nothingReady?.storeVersion === version && now < this.nothingReady.until) return [];
    const queues = sql<string | null>(db, `SELECT DISTINCT queue FROM jobs WHERE ${isReady}`).pluck().all({ now });
    if (queues.length === 0) {
      const delayed = "SELECT min(notBefore) FROM jobs WHERE state = 'waiting' AND notBefore > ?";
      this.nothingReady = {
        storeVersion: version,
        until: sql<number | null>(db, delayed).pluck().get(now) ?? Infinity,
      };
    }
    return queues;
  }

  private isPaused(): boolean {
    const { db } = this.context;
    return getSetting(db, 'paused') !== undefined || getSetting(db, 'restored') === true;
  }

  /** The first ready job of the plan, unless one from an earlier run has waited too long. */
  private nextIn(queue: string | null): Job | undefined {
    const { db, config } = this.context;
    const now = Date.now();
    const [first] = selectJobs(db, `WHERE queue IS @queue AND ${isReady} ORDER BY rank LIMIT 1`, { queue, now });
    if (!first) return undefined;
    const overdue = `WHERE queue IS @queue AND ${isReady} AND runId IN (
      SELECT id FROM runs WHERE finishedAt IS NULL AND id < @runId AND admittedAt < @since AND kind != 'backfill')
      ORDER BY runId, rank LIMIT 1`;
    const since = now - config.agent.maxWaitSeconds * 1000;
    return selectJobs(db, overdue, { queue, now, runId: first.runId, since })[0] ?? first;
  }

  private async isDue(job: Job): Promise<boolean> {
    const { db, problems } = this.context;
    const { queue } = job;
    if (queue === undefined) return true;
    const pool = await problems.guard(`queue ${queue}`, () => this.view.pool(queue));
    if (!pool) return false;
    const live = liveJobs(db);
    const inQueue = live.filter((other) => other.queue === queue).map((other) => other.job);
    return shouldRelease(inQueue, asPlanned(job), pool, this.keptPlaces.before(job, live, pool));
  }

  private async release(job: Job): Promise<boolean> {
    const { db, cluster, launcher, problems } = this.context;
    if (!(await credentialsWork(this.context)) || !(await earlierAttemptsAreOver(this.context, job))) return false;
    const host = job.callerPid ? localHost : await problems.guard('launching', () => launcher.chooseHost());
    if (!host) return false;
    const siteTags = (await this.view.site()).tags;
    const info = await problems.guard("reading the cluster's clock", () => cluster.resourceManager.info());
    if (!info) return false;
    const attempt = inTransaction(db, () => this.commitIntent(job.id, host, siteTags, info.now));
    if (attempt) this.launches.start(attempt);
    return attempt !== undefined;
  }

  /** Looks again under the write lock: the operator may have held, cancelled or paused since. */
  private commitIntent(id: number, host: string, siteTags: string[], clusterCreatedAt?: number): Attempt | undefined {
    const { db, config } = this.context;
    const [job] = selectJobs(db, `WHERE id = @id AND ${isReady}`, { id, now: Date.now() });
    if (!job || this.isPaused()) return undefined;
    const { spec, plan } = job;
    const tags = [nextAttemptOf(db, job).tag, ...siteTags];
    const properties = propertiesFor({
      spec,
      plan,
      tags,
      slots: getRun(db, job.runId).slots,
      configuredQueue: config.hadoop.queue,
    });
    return beginAttempt(db, job, { host, clusterCreatedAt, properties, requestedReduces: plan?.reduces });
  }
}
