import { typedProperties } from '../batch/hadoop-command.ts';
import type { Plan, PlanJob, PlanRequest, Pool } from '../planning/types.ts';
import type { JobPlan, Run } from '../store/rows.ts';
import { mapLimitKey, slowStartKey } from './attempt-properties.ts';
import type { KnownJob } from './job-history.ts';
import type { Profile, ReducerChoice } from './job-model.ts';
import { placeReasons } from './place-reasons.ts';

// Between the queue's jobs, with their settings and clock times, and the planner's.

/** A job that is still to be released. */
export interface PendingJob extends KnownJob {
  /** Unique among the jobs planned together. */
  id: string;
  /** Ids of the unfinished jobs that it comes after. */
  after: string[];
  run: Pick<Run, 'kind' | 'orderName' | 'objective' | 'slots'>;
  notBefore?: number;
  isRetry?: boolean;
  inputBytes?: number;
}

export interface Modelled extends Profile {
  job: PendingJob;
  queue: string;
  reducers: ReducerChoice;
  /** The limit on running maps that the job has without warpbeam. */
  ownMapLimit?: number;
}

export interface Placement {
  id: string;
  /** Undefined for a step that needs no containers. */
  queue?: string;
  plan: JobPlan;
  /** When it would finish untuned, with the jobs released as listed. Only when asked for. */
  listedFinishAt?: number;
}

export function timeAt(now: number, seconds: number): number {
  return Math.round(now + seconds * 1000);
}

export function toPlanJob({ job, shape, guessed, reducers, ownMapLimit }: Modelled, pool: Pool, now: number): PlanJob {
  const { spec, run } = job;
  const typed = typedProperties(spec.step);
  const mapLimit = run.slots?.map ?? (mapLimitKey in typed ? Number(typed[mapLimitKey]) || 0 : ownMapLimit);
  const typedSlowStart = Number.parseFloat(typed[slowStartKey] ?? '');
  const userSlowStart = Number.isNaN(typedSlowStart) ? spec.slowStart : typedSlowStart;
  return {
    ...shape,
    name: job.id,
    guessed,
    maps: { ...shape.maps, runningLimit: mapLimit },
    // Only the overlay gives way to every setting of the user's own.
    mayLimitMaps: mapLimit === undefined && !guessed && (spec.inject ?? 'overlay') === 'overlay',
    reduces: { ...reducers.reduces, runningLimit: run.slots?.reduce },
    reduceChoices: reducers.choices?.map((phase) => ({ ...phase, runningLimit: run.slots?.reduce })),
    slowStart: userSlowStart ?? (spec.inject === 'none' ? pool.siteSlowStart : undefined),
    weight: spec.weight,
    deadlineSeconds: spec.deadlineAt && (spec.deadlineAt - now) / 1000,
  };
}

export function placementsOf(
  group: Modelled[],
  request: PlanRequest,
  plan: Plan,
  listed: Plan | undefined,
  now: number,
): Placement[] {
  const models = new Map(group.map((model) => [model.job.id, model]));
  const asked = new Map(request.jobs.map((job) => [job.name, job]));
  const listedFinish = new Map(listed?.jobs.map(({ name, finishSeconds }) => [name, timeAt(now, finishSeconds)]));
  const reasonFor = placeReasons(request, plan);
  return plan.jobs.flatMap((planned): Placement[] => {
    const model = models.get(planned.name);
    if (!model) return [];
    const { reducers, basis } = model;
    const { maps, reduces, reduceChoices } = asked.get(planned.name)!;
    const raised = reduceChoices?.find(({ tasks }) => tasks === planned.reduces && tasks !== reduces.tasks);
    const jobPlan: JobPlan = {
      shape: {
        ...model.shape,
        maps: { ...maps, runningLimit: planned.mapLimit ?? maps.runningLimit },
        reduces: raised ?? reduces,
      },
      reduces: reducers.isSet ? planned.reduces : undefined,
      slowStart: planned.slowStart,
      mapLimit: planned.mapLimit,
      guessed: model.guessed,
      pace: planned.pace,
      releaseAt: timeAt(now, planned.releaseSeconds),
      mapsStartAt: timeAt(now, planned.mapsStartSeconds),
      mapsEndAt: timeAt(now, planned.mapsEndSeconds),
      finishAt: timeAt(now, planned.finishSeconds),
      inputBytes: model.job.inputBytes,
      basis,
      placeReason: reasonFor(planned.name),
      reducesReason: raised
        ? `${reducers.reason}; raised from ${reduces.tasks}, since it holds up the batch`
        : reducers.reason,
      couldSaveSeconds: reducers.couldSaveSeconds,
    };
    const queue = maps.tasks + reduces.tasks > 0 ? model.queue : undefined;
    return [{ id: planned.name, queue, plan: jobPlan, listedFinishAt: listedFinish.get(planned.name) }];
  });
}
