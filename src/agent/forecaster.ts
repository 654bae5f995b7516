import { setImmediate as breathe } from 'node:timers/promises';
import { groupBy } from '../collections.ts';
import type { JobShape, Plan, PlanJob, PlanRequest, Pool } from '../planning/types.ts';
import { estimateUnseen } from '../profiling/profile.ts';
import { getSetting } from '../store/settings.ts';
import { signatureOf } from '../store/signatures.ts';
import type { ClusterView } from './cluster-view.ts';
import type { Connections } from './context.ts';
import { pastOf } from './job-history.ts';
import { chooseReducers, profileOf } from './job-model.ts';
import { type Modelled, type PendingJob, type Placement, placementsOf, timeAt, toPlanJob } from './placements.ts';

export interface LiveJob {
  queue?: string;
  job: PlanJob;
}

export interface Forecasts {
  plannedAt: number;
  /** In release order. */
  placements: Placement[];
  liveFinishAt: Map<string, number>;
  lowerBoundSeconds: number;
  containerSeconds: number;
  pools: Map<string, Pool>;
}

export interface ForecastRequest {
  pending: PendingJob[];
  live: LiveJob[];
  withListedOrder: boolean;
}

/** A deadline is at risk when less than this share of the time left is to spare. */
const deadlineMargin = 0.2;

/** Turns jobs into a plan: profiles, reducer counts, then the order. Both `warpbeam plan` and the agent use it. */
export class Forecaster {
  constructor(
    private readonly connections: Connections,
    private readonly view: ClusterView,
    private readonly solve: (request: PlanRequest) => Plan | Promise<Plan>,
  ) {}

  async forecast(request: ForecastRequest): Promise<Forecasts> {
    this.view.relearnOverheads();
    const bold = await this.place(await this.model(request.pending, true), request);
    const now = Date.now();
    const deadlines = new Map(request.pending.map(({ id, spec }) => [id, spec.deadlineAt ?? Infinity]));
    const atRisk = bold.placements.some(
      ({ id, plan }) => plan.finishAt - now > (deadlines.get(id)! - now) * (1 - deadlineMargin),
    );
    const anyTuned = request.pending.some(({ spec }) => spec.reduces === 'auto');
    return atRisk && anyTuned ? this.place(await this.model(request.pending, false), request) : bold;
  }

  private async model(pending: PendingJob[], mayExperiment: boolean): Promise<Modelled[]> {
    const { db } = this.connections;
    const site = await this.view.site();
    const modelOne = async (job: PendingJob, unseen?: () => JobShape): Promise<Modelled | undefined> => {
      const { spec, key, inputBytes } = job;
      const past = pastOf(db, job);
      const profile =
        profileOf(spec, past, inputBytes) ??
        (unseen && { shape: unseen(), guessed: true, basis: 'never seen: an estimate' });
      if (!profile) return undefined;
      const queue = this.view.queueOf(spec, site);
      const cluster = {
        pool: await this.view.pool(queue),
        clusterMb: getSetting(db, 'clusterMb') ?? 0,
        siteReduces: site.reduces,
      };
      const evidence = { spec, past, shape: profile.shape, samples: signatureOf(db, key), inputBytes };
      const reducers = chooseReducers({ ...evidence, ...cluster, mayExperiment: mayExperiment && !job.isRetry });
      return { ...profile, job, queue, reducers, ownMapLimit: past.ownMapLimit ?? site.mapLimit };
    };

    const seen = await mapWithPauses(pending, (job) => modelOne(job));
    const known = seen.flatMap((model) => (model && model.shape.maps.tasks > 0 ? [model.shape] : []));
    const typical = estimateUnseen(known);
    return mapWithPauses(pending, async (job, index) => {
      const estimate = (): JobShape => (job.inputBytes ? estimateUnseen([typical], job.inputBytes) : typical);
      return seen[index] ?? (await modelOne(job, estimate))!;
    });
  }

  /** Jobs that share a queue and a policy are planned together. Each such group goes after the older ones in its queue. */
  private async place(models: Modelled[], { live, withListedOrder }: ForecastRequest): Promise<Forecasts> {
    const now = Date.now();
    const result: Forecasts = {
      plannedAt: now,
      placements: [],
      liveFinishAt: new Map(),
      lowerBoundSeconds: 0,
      containerSeconds: 0,
      pools: new Map(),
    };
    const isBackfill = ({ job }: Modelled): number => Number(job.run.kind === 'backfill');
    const groups = groupBy(
      models.toSorted((a, b) => isBackfill(a) - isBackfill(b)),
      (model) => {
        const { orderName, objective, slots } = model.job.run;
        return JSON.stringify([model.queue, isBackfill(model), orderName, objective, slots]);
      },
    );
    const finishSeconds = new Map<string, number>();
    const queueFreeSeconds = new Map<string, number>();

    for (const group of groups.values()) {
      const {
        queue,
        job: { run },
      } = group[0]!;
      const pool = await this.view.pool(queue);
      const busyUntil = queueFreeSeconds.get(queue);
      const released =
        busyUntil === undefined ? live.filter((other) => (other.queue ?? queue) === queue).map(({ job }) => job) : [];
      const members = new Set([...released.map(({ name }) => name), ...group.map(({ job }) => job.id)]);
      const planJobOf = (model: Modelled): PlanJob => {
        const { after, notBefore = 0 } = model.job;
        const elsewhere = after.filter((id) => !members.has(id)).map((id) => finishSeconds.get(id) ?? 0);
        const notBeforeSeconds = elsewhere.reduce(
          (a, b) => Math.max(a, b),
          Math.max(busyUntil ?? 0, (notBefore - now) / 1000),
        );
        return { ...toPlanJob(model, pool, now), after: after.filter((id) => members.has(id)), notBeforeSeconds };
      };
      const jobs = group.map(planJobOf);
      const request = {
        jobs: [...released, ...jobs],
        pool,
        order: run.orderName,
        objective: run.objective,
        slots: run.slots,
      };
      const plan = await this.solve(request);
      const untuned = (): PlanJob[] =>
        jobs.map((job, index) => ({ ...job, reduces: group[index]!.reducers.untuned, reduceChoices: undefined }));
      const listed = withListedOrder
        ? await this.solve({ ...request, jobs: [...released, ...untuned()], order: 'fifo' })
        : undefined;

      for (const { name, finishSeconds: seconds } of plan.jobs) finishSeconds.set(name, seconds);
      for (const { name } of released) result.liveFinishAt.set(name, timeAt(now, finishSeconds.get(name)!));
      result.placements = result.placements.concat(placementsOf(group, request, plan, listed, now));
      result.lowerBoundSeconds = Math.max(result.lowerBoundSeconds, plan.lowerBoundSeconds);
      result.containerSeconds += plan.containerSeconds;
      result.pools.set(queue, pool);
      queueFreeSeconds.set(queue, plan.makespanSeconds);
    }
    return result;
  }
}

/** Profiling thousands of jobs must not keep the agent from its running ones. */
async function mapWithPauses<Item, Result>(
  items: Item[],
  map: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) {
    if (index % 50 === 49) await breathe();
    results.push(await map(item, index));
  }
  return results;
}
