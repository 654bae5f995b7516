import { randomBytes } from 'node:crypto';
import { ClusterView } from '../agent/cluster-view.ts';
import type { Connections } from '../agent/context.ts';
import { pastOf } from '../agent/job-history.ts';
import { typedProperties } from '../batch/hadoop-command.ts';
import { reducesKey } from '../batch/hadoop-words.ts';
import type { ResolvedBatch, ResolvedJob } from '../batch/types.ts';
import { InputError } from '../errors.ts';
import { programOf } from '../profiling/arguments.ts';
import { jobKey } from '../store/runs.ts';
import { redirectedWords } from './redirect.ts';
import { type Calibration, defaultCounts } from './trials.ts';

export interface Wishes {
  tune?: Calibration['tuned'];
  counts?: number[];
  repeats: number;
  scratch?: string;
}

const generators = /(^|\.)(teragen|randomwriter|randomtextwriter)$/i;

/** Settles what will be run. Every refusal, and any fault in reaching the cluster, comes before anything is queued. */
export async function prepareCalibration(
  connections: Connections,
  batch: ResolvedBatch,
  job: ResolvedJob,
  wishes: Wishes,
): Promise<Calibration> {
  if (/[*?[{\\]/.test(wishes.scratch ?? '')) throw new InputError('--scratch is a pattern; give a plain directory');
  const parent = wishes.scratch ? wishes.scratch.replace(/\/*$/, '/') : '';
  const scratch = `${parent}warpbeam-calibrate-${randomBytes(6).toString('hex')}`;
  const [lastLaunch = []] = pastOf(connections.db, { key: jobKey(batch.name, job.name), spec: job }).launches;
  if (lastLaunch.length > 1) throw new InputError(`${job.name} cannot be calibrated: its driver launches several jobs`);
  const [lastRun] = lastLaunch;
  redirectedWords(job, scratch, lastRun?.outputPaths);

  const reduces = job.reduces === 0 ? 0 : Number(typedProperties(job.step)[reducesKey] ?? lastRun?.reduces.tasks);
  const isGenerator = reduces === 0 || generators.test(programOf(job.step) ?? '');
  const tuned = wishes.tune ?? (isGenerator ? 'maps' : 'reduces');
  if (tuned === 'reduces' && reduces === 0) throw new InputError(`${job.name} has no reducers; use --tune maps`);

  const view = new ClusterView(connections);
  const [pool] = await Promise.all([
    view.pool(view.queueOf(job, await view.site())),
    connections.launcher.chooseHost(),
  ]);
  const roomMb = pool.capacityMb - (lastRun?.masterMb ?? pool.masterMb);
  const containers = Math.max(1, Math.floor(roomMb / (lastRun?.[tuned].containerMb ?? pool.containerMb)));
  const counts = wishes.counts ?? defaultCounts(containers, tuned === 'reduces' ? job : {});
  return { batch, job, tuned, counts, repeats: wishes.repeats, scratch, lastRun };
}
