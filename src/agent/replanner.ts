import { groupBy } from '../collections.ts';
import type { Pool } from '../planning/types.ts';
import { formatDuration, plural } from '../report/format.ts';
import { inTransaction, sql } from '../store/database.ts';
import { selectJobs, updateJob } from '../store/jobs.ts';
import type { Edge, Job, Run } from '../store/rows.ts';
import { selectRuns, updateRun } from '../store/runs.ts';
import { getSetting } from '../store/settings.ts';
import type { ClusterView } from './cluster-view.ts';
import type { AgentContext } from './context.ts';
import { summarise } from './forecast-summary.ts';
import { Forecaster, type Forecasts } from './forecaster.ts';
import { inputSizes } from './input-sizes.ts';
import { liveJobs } from './live-jobs.ts';
import type { PendingJob } from './placements.ts';
import { planInWorker } from './plan-in-worker.ts';

const admittedAndWaiting = "JOIN runs ON runs.id = runId WHERE state = 'waiting' AND admittedAt IS NOT NULL";
const leastGapMs = 10_000;
/** Where a job that is held, or waits for a path, is assumed to come free. */
const unknownDelayMs = 60_000;

/** Keeps the stored plan current: ranks, reducer counts and predicted times of the jobs that are still waiting. */
export class Replanner {
  private readonly forecaster: Forecaster;
  private plannedVersion?: number;
  private plannedPools = new Map<string, Pool>();
  private inputBytes = new Map<string, number | undefined>();
  private restUntil = 0;

  constructor(
    private readonly context: AgentContext,
    private readonly view: ClusterView,
  ) {
    this.forecaster = new Forecaster(context, view, planInWorker);
  }

  /** Why the plan is out of date, if it is. */
  async cause(): Promise<string | undefined> {
    const { db } = this.context;
    if (!sql(db, `SELECT 1 FROM jobs ${admittedAndWaiting} LIMIT 1`).get()) return undefined;
    if (this.plannedVersion === undefined || getSetting(db, 'queueVersion') !== this.plannedVersion)
      return 'the queue changed';
    if (performance.now() < this.restUntil) return undefined;
    const runsLong = `SELECT key FROM jobs WHERE state = 'running'
      AND ? > (plan ->> 'finishAt') + max(10000, ((plan ->> 'finishAt') - startedAt) / 5)`;
    const late = sql<string>(db, runsLong).pluck().get(Date.now());
    if (late) return `${late} is running long`;
    for (const [queue, before] of this.plannedPools) {
      const now = await this.view.pool(queue);
      const change = Math.abs(now.capacityMb - now.othersMb - (before.capacityMb - before.othersMb));
      if (now.capacityMb !== before.capacityMb || change > before.capacityMb / 4) return `the room in ${queue} changed`;
    }
    return undefined;
  }

  async replan(cause: string): Promise<void> {
    const { db, log } = this.context;
    const began = performance.now();
    const version = getSetting(db, 'queueVersion') ?? 0;
    const runs = new Map(
      selectRuns(db, 'WHERE finishedAt IS NULL AND admittedAt IS NOT NULL').map((run) => [run.id, run]),
    );
    // `auto` starts from the order in force, so that planning again can only improve on it.
    const jobs = selectJobs(
      db,
      `${admittedAndWaiting} ORDER BY CASE orderName WHEN 'auto' THEN rank END NULLS LAST, jobs.id`,
    );
    const pending = await this.withInputSizes(this.pendingJobs(jobs, runs));
    const newRuns = [...runs.values()].filter((run) => !run.forecast && run.kind !== 'command');
    const forecasts = await this.forecaster.forecast({
      pending,
      live: liveJobs(db),
      withListedOrder: newRuns.length > 0,
    });
    inTransaction(db, () => this.save(forecasts, new Map(jobs.map((job) => [String(job.id), job])), newRuns));

    this.plannedVersion = version;
    this.plannedPools = forecasts.pools;
    this.restUntil = performance.now() + Math.max(leastGapMs, 10 * (performance.now() - began));
    const end = forecasts.placements.reduce((latest, { plan }) => Math.max(latest, plan.finishAt), Date.now());
    log.info(
      `planned ${plural(jobs.length, 'job')}, since ${cause}; an estimated ${formatDuration((end - Date.now()) / 1000)} to go`,
    );
  }

  private pendingJobs(jobs: Job[], runs: Map<number, Run>): PendingJob[] {
    const unmet = `SELECT jobId, afterId FROM jobs JOIN edges ON jobId = jobs.id JOIN jobs AS earlier ON earlier.id = afterId
      WHERE jobs.state = 'waiting' AND earlier.state != 'succeeded'`;
    const edges = groupBy(sql<Edge>(this.context.db, unmet).all(), (edge) => edge.jobId);
    return jobs.map(({ id, key, spec, runId, held, awaitsPaths, notBefore, startedAt }) => ({
      id: String(id),
      key,
      spec,
      run: runs.get(runId)!,
      after: edges.get(id)?.map((edge) => String(edge.afterId)) ?? [],
      notBefore: held || awaitsPaths ? Date.now() + unknownDelayMs : notBefore,
      isRetry: startedAt !== undefined,
    }));
  }

  /** Each job is measured once. A lone job has no order to choose, so it waits for no measurement unless it is tuned. */
  private async withInputSizes(pending: PendingJob[]): Promise<PendingJob[]> {
    const fresh = pending.filter(
      ({ id, spec }) => !this.inputBytes.has(id) && (pending.length > 1 || spec.reduces === 'auto'),
    );
    const sizes = await inputSizes(this.context, fresh);
    this.inputBytes = new Map(pending.map(({ id }) => [id, this.inputBytes.get(id) ?? sizes.get(id)]));
    return pending.map((job) => ({ ...job, inputBytes: this.inputBytes.get(job.id) }));
  }

  private save({ placements, liveFinishAt, plannedAt }: Forecasts, jobs: Map<string, Job>, newRuns: Run[]): void {
    const { db } = this.context;
    // Jobs were still being released while the search ran.
    const unchanged = sql(db, "SELECT 1 FROM jobs WHERE id = ? AND state = 'waiting' AND startedAt IS ?");
    for (const [rank, { id, queue, plan }] of placements.entries()) {
      const job = jobs.get(id)!;
      if (unchanged.get(job.id, job.startedAt ?? null))
        updateJob(db, job.id, { rank, queue, plan, firstPlan: job.firstPlan ?? plan });
    }
    for (const [id, finishAt] of liveFinishAt) {
      sql(db, "UPDATE jobs SET plan = json_set(plan, '$.finishAt', ?) WHERE id = ?").run(finishAt, Number(id));
    }
    const byRun = groupBy(placements, ({ id }) => jobs.get(id)!.runId);
    for (const run of newRuns) {
      if (byRun.has(run.id)) updateRun(db, run.id, { forecast: summarise(byRun.get(run.id)!, plannedAt) });
    }
  }
}
