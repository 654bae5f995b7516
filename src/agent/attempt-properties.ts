import { injectProperties } from '../batch/hadoop-command.ts';
import { mapsKey, reducesKey } from '../batch/hadoop-words.ts';
import type { ResolvedJob } from '../batch/types.ts';
import type { LaunchRequest } from '../launch/types.ts';
import type { JobPlan, Run } from '../store/rows.ts';

export const queueKey = 'mapreduce.job.queuename';
export const slowStartKey = 'mapreduce.job.reduce.slowstart.completedmaps';
export const mapLimitKey = 'mapreduce.job.running.map.limit';

export interface PropertySources {
  spec: ResolvedJob;
  plan?: Pick<JobPlan, 'reduces' | 'slowStart' | 'mapLimit'>;
  slots: Run['slots'];
  configuredQueue?: string;
  tags: string[];
}

/** The Hadoop properties that an attempt is given. */
export function propertiesFor({ spec, plan, slots, configuredQueue, tags }: PropertySources): Record<string, string> {
  const properties = {
    'mapreduce.job.tags': tags.join(','),
    [queueKey]: spec.queue ?? configuredQueue,
    [mapsKey]: spec.maps,
    [reducesKey]: plan?.reduces,
    [slowStartKey]: spec.slowStart ?? plan?.slowStart,
    [mapLimitKey]: slots?.map ?? plan?.mapLimit,
    'mapreduce.job.running.reduce.limit': slots?.reduce,
  };
  const given = Object.entries(properties).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([key, value]) => [key, String(value)]));
}

export function launchRequestFor(spec: ResolvedJob, tag: string, properties: Record<string, string>): LaunchRequest {
  return { tag, env: spec.env ?? {}, cwd: spec.cwd, ...injectProperties(spec.step, properties, spec.inject) };
}
