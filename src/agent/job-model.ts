import { isHadoopJob, typedProperties } from '../batch/hadoop-command.ts';
import { reducesKey } from '../batch/hadoop-words.ts';
import type { ResolvedJob } from '../batch/types.ts';
import { jobDefaults } from '../config/defaults.ts';
import type { JobShape, Phase, Pool } from '../planning/types.ts';
import { shapeFromRuns } from '../profiling/profile.ts';
import { median } from '../profiling/statistics.ts';
import { formatBytes, formatDuration, plural } from '../report/format.ts';
import { adviseReducers, phaseAtCount } from '../tuning/advise.ts';
import type { Advice, SignatureSample } from '../tuning/types.ts';
import type { JobPast } from './job-history.ts';

const unseenStepSeconds = 5;

export interface Profile {
  guessed?: boolean;
  shape: JobShape;
  /** Where the times come from. */
  basis: string;
}

/** Undefined for a Hadoop job that has never been seen. */
export function profileOf(spec: ResolvedJob, past: JobPast, inputBytes?: number): Profile | undefined {
  const shape = shapeFromRuns(past.launches, inputBytes);
  if (shape) {
    const scaled = inputBytes ? `, scaled to today's ${formatBytes(inputBytes)} of input` : '';
    return { shape, basis: `${plural(past.launches.length, 'past run')}${scaled}` };
  }
  if (isHadoopJob(spec.step)) return undefined;
  const none: Phase = { tasks: 0, meanSeconds: 0 };
  const seen = past.offClusterSeconds;
  return {
    shape: { maps: none, reduces: none, offClusterSeconds: median(seen) ?? unseenStepSeconds },
    basis: seen.length > 0 ? plural(seen.length, 'past run') : 'never seen: an estimate',
  };
}

export interface ReducerFacts {
  spec: ResolvedJob;
  past: JobPast;
  shape: JobShape;
  samples: SignatureSample[];
  inputBytes?: number;
  pool: Pool;
  clusterMb: number;
  siteReduces: number;
  mayExperiment: boolean;
}

export interface ReducerChoice {
  reduces: Phase;
  /** The reduce phase that it would have without warpbeam. */
  untuned: Phase;
  choices?: Phase[];
  /** Whether warpbeam sets the count. */
  isSet: boolean;
  reason?: string;
  /** For a job that is not released for tuning, what releasing it would save. */
  couldSaveSeconds?: number;
}

/** A count is set only for a job that the operator has released, since a count can change the answer. */
export function chooseReducers(facts: ReducerFacts): ReducerChoice {
  const { spec, past, shape, samples } = facts;
  const runs = past.launches.flat();
  const untuned = untunedPhase(facts);
  const leave = (reason?: string): ReducerChoice => ({ reduces: untuned, untuned, isSet: false, reason });

  if (spec.inject === 'none') return leave('left alone: `inject: none`');
  if (typeof spec.reduces === 'number') {
    return { reduces: phaseAtCount(runs, untuned, spec.reduces), untuned, isSet: true, reason: 'set by the operator' };
  }
  if (untuned.tasks === 0)
    return leave(shape.maps.tasks > 0 ? 'it has no reducers, and is never given any' : undefined);
  if (past.launches.some((launch) => launch.length > 1)) return leave('left alone: its driver launches several jobs');
  if (past.overridesCount) return leave('left alone: its driver sets its own count');
  if (runs.length + samples.length === 0) return leave('left alone: no run or signature to learn from yet');

  if (spec.reduces === 'auto') {
    const { reduces, choices, reason } = advise(facts, untuned, spec.reducerRule ?? jobDefaults.reducerRule);
    return { reduces, untuned, choices, isSet: true, reason };
  }
  const { reduces, savedSeconds } = advise(facts, untuned, 'fast');
  if (savedSeconds < 1) return leave('not released for tuning, which would save nothing');
  const saving = `${plural(reduces.tasks, 'reducer')} would save an estimated ${formatDuration(savedSeconds)}`;
  return { ...leave(`not released for tuning; ${saving}`), couldSaveSeconds: savedSeconds };
}

/** The last run shows the job's own count only if we did not set it. */
function untunedPhase({ spec, past, shape, siteReduces }: ReducerFacts): Phase {
  const typed = Number(typedProperties(spec.step)[reducesKey]);
  const ownCount = past.ownCount ?? siteReduces;
  const isFixed = shape.reduces.tasks === 0 || past.overridesCount || (past.launches[0]?.length ?? 1) > 1;
  return isFixed
    ? shape.reduces
    : phaseAtCount(past.launches.flat(), shape.reduces, Number.isInteger(typed) && typed >= 0 ? typed : ownCount);
}

function advise(facts: ReducerFacts, untuned: Phase, rule: NonNullable<ResolvedJob['reducerRule']>): Advice {
  const { spec, past, shape, pool, samples, inputBytes, clusterMb, mayExperiment } = facts;
  const roomMb = pool.capacityMb - (shape.masterMb ?? pool.masterMb);
  const containers = Math.max(1, Math.floor(roomMb / (untuned.containerMb ?? pool.containerMb)));
  const evidence = { samples, runs: past.launches.flat(), failedCounts: past.failedCounts, inputBytes };
  const bounds = { min: spec.minReduces, max: spec.maxReduces, mayExperiment };
  return adviseReducers({
    ...evidence,
    ...bounds,
    untuned,
    clusterMb,
    containers,
    grantSeconds: pool.overheads.grantSeconds,
    rule,
  });
}
