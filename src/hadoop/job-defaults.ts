import { splitList } from './reply.ts';
import { numberSetting, type Properties, setting } from './site.ts';
import type { SiteDefaults } from './types.ts';

/** YARN raises a request to its minimum, then rounds it up to a step that depends on the scheduler. */
function granted(properties: Properties, requestMb: number): number {
  const minimum = numberSetting(properties, 'yarn.scheduler.minimum-allocation-mb') ?? 1024;
  const fairStep = numberSetting(
    properties,
    'yarn.resource-types.memory-mb.increment-allocation',
    'yarn.scheduler.increment-allocation-mb',
  );
  const isFair = setting(properties, 'yarn.resourcemanager.scheduler.class')?.endsWith('FairScheduler');
  const step = (isFair ? fairStep : minimum) || 1024;
  return Math.ceil(Math.max(requestMb, minimum) / step) * step;
}

/** Hadoop 3 sizes a container from its heap when no size is set. */
function taskMb(properties: Properties, kind: 'map' | 'reduce'): number {
  const stated = numberSetting(properties, `mapreduce.${kind}.memory.mb`, `mapreduce.${kind}.resource.memory-mb`);
  if (stated) return stated;
  const options = setting(properties, `mapreduce.${kind}.java.opts`, 'mapred.child.java.opts') ?? '';
  const [, size, unit = ''] = [...options.matchAll(/-Xmx(\d+)([kmg]?)/gi)].at(-1) ?? [];
  if (!size) return 1024;
  const heapMb = Number(size) * 1024 ** (['', 'k', 'm', 'g'].indexOf(unit.toLowerCase()) - 2);
  return Math.ceil(heapMb / (numberSetting(properties, 'mapreduce.job.heap.memory-mb.ratio') || 0.8));
}

/** What a job gets from these settings, with Hadoop's own defaults for those that are absent. */
export function jobDefaults(properties: Properties): SiteDefaults {
  const slowStartNames = ['mapreduce.job.reduce.slowstart.completedmaps', 'mapred.reduce.slowstart.completed.maps'];
  return {
    queue: setting(properties, 'mapreduce.job.queuename', 'mapred.job.queue.name') ?? 'default',
    mapMb: granted(properties, taskMb(properties, 'map')),
    reduceMb: granted(properties, taskMb(properties, 'reduce')),
    masterMb: granted(properties, numberSetting(properties, 'yarn.app.mapreduce.am.resource.mb') ?? 1536),
    slowStart: numberSetting(properties, ...slowStartNames) ?? 0.05,
    reduces: numberSetting(properties, 'mapreduce.job.reduces', 'mapred.reduce.tasks') ?? 1,
    mapLimit: numberSetting(properties, 'mapreduce.job.running.map.limit') || undefined,
    tags: splitList(setting(properties, 'mapreduce.job.tags') ?? ''),
  };
}
