import { maskStep } from '../batch/secrets.ts';
import type { ResolvedBatch } from '../batch/types.ts';
import { groupBy } from '../collections.ts';
import { planBatch } from '../planning/plan.ts';
import type { Objective, OrderName, Plan, PlannedJob, Pool } from '../planning/types.ts';
import { sum } from '../profiling/statistics.ts';
import { tagPrefix } from '../store/attempts.ts';
import type { Forecast, JobPlan } from '../store/rows.ts';
import { jobKey } from '../store/runs.ts';
import { launchRequestFor, propertiesFor } from './attempt-properties.ts';
import { ClusterView } from './cluster-view.ts';
import type { Connections } from './context.ts';
import { summarise } from './forecast-summary.ts';
import { Forecaster } from './forecaster.ts';
import type { PendingJob } from './placements.ts';
import { fetchHistory, historyPatienceSeconds } from './history-sync.ts';
import { inputSizes } from './input-sizes.ts';
import { pathOrder } from './job-history.ts';
import { atMost } from './loop.ts';

export interface PreviewedJob
  extends PlannedJob, Pick<JobPlan, 'basis' | 'placeReason' | 'reducesReason' | 'couldSaveSeconds'> {
  maps: number;
  /** Whether warpbeam sets `reduces`, or only expects it. */
  setsReduces: boolean;
  /** Its own `after:`, and what its paths add. */
  after: string[];
  /** Masked. The tag in it stands for the attempt's own. */
  command: string;
  /** Hadoop properties that travel beside the command. */
  overlay: Record<string, string>;
}

/** What a run of the batch would do if it had the queue to itself. Every time in it is an estimate. */
export interface Preview extends Omit<Plan, 'jobs'>, Forecast {
  batch: string;
  date: string;
  policy: { order: OrderName; objective: Objective };
  pools: Record<string, Pool>;
  /** Job names, in release order. */
  order: string[];
  jobs: PreviewedJob[];
  pathOrder: ReturnType<typeof pathOrder>;
}

/** Nothing is held up by a preview, and one made from half of last night would mislead. */
const lastNightPatienceSeconds = 120;

async function catchUp(connections: Connections): Promise<void> {
  const patience = new AbortController();
  const { lastNight, all } = fetchHistory(connections, patience.signal);
  const ended = all.catch(() => {});
  await atMost(lastNightPatienceSeconds, lastNight);
  await atMost(historyPatienceSeconds, ended);
  patience.abort();
}

/** Plans a batch exactly as the agent would, and queues nothing. */
export async function previewBatch(
  connections: Connections,
  batch: ResolvedBatch,
  solve = planBatch,
): Promise<Preview> {
  const { db, config } = connections;
  const view = new ClusterView(connections);
  await view.pool(view.queueOf(undefined, await view.site()));
  await catchUp(connections);

  const known = batch.jobs.map((spec) => ({ id: spec.name, key: jobKey(batch.name, spec.name), spec }));
  const edges = pathOrder(db, known);
  const added = groupBy(edges, (edge) => edge.after);
  const sizes = await inputSizes(connections, known);
  const run = { kind: 'submitted', orderName: batch.order, objective: batch.objective, slots: batch.slots } as const;
  const pending = new Map(
    known.map((job): [string, PendingJob] => {
      const after = [...job.spec.after, ...(added.get(job.id) ?? []).map((edge) => edge.before)];
      return [job.id, { ...job, run, after, inputBytes: sizes.get(job.id) }];
    }),
  );
  const forecaster = new Forecaster(connections, view, solve);
  const forecasts = await forecaster.forecast({ pending: [...pending.values()], live: [], withListedOrder: true });

  const { plannedAt, placements, lowerBoundSeconds, containerSeconds } = forecasts;
  const tags = [`${tagPrefix}TAG`, ...(await view.site()).tags];
  const jobs = placements.map(({ id, plan }): PreviewedJob => {
    const { spec, after } = pending.get(id)!;
    const properties = propertiesFor({ spec, plan, tags, slots: batch.slots, configuredQueue: config.hadoop.queue });
    const { step, overlay } = launchRequestFor(spec, tags[0]!, properties);
    return { name: id, ...timesAndReasons(plan, plannedAt), after, command: maskStep(step), overlay };
  });
  return {
    batch: batch.name,
    date: batch.date,
    policy: { order: batch.order, objective: batch.objective },
    order: jobs.map(({ name }) => name),
    ...summarise(placements, plannedAt),
    totalCompletionSeconds: sum(jobs.map((job) => job.finishSeconds)),
    lowerBoundSeconds,
    containerSeconds,
    pools: Object.fromEntries(forecasts.pools),
    jobs,
    pathOrder: edges,
  };
}

function timesAndReasons(
  plan: JobPlan,
  plannedAt: number,
): Omit<PreviewedJob, 'name' | 'after' | 'command' | 'overlay'> {
  const { shape, slowStart, basis, placeReason, reducesReason, couldSaveSeconds } = plan;
  const seconds = (time: number): number => (time - plannedAt) / 1000;
  return {
    maps: shape.maps.tasks,
    reduces: shape.reduces.tasks,
    setsReduces: plan.reduces !== undefined,
    slowStart,
    releaseSeconds: seconds(plan.releaseAt),
    mapsStartSeconds: seconds(plan.mapsStartAt),
    mapsEndSeconds: seconds(plan.mapsEndAt),
    finishSeconds: seconds(plan.finishAt),
    basis,
    placeReason,
    reducesReason,
    couldSaveSeconds,
  };
}
