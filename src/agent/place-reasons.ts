import type { OrderName, Plan, PlanJob, PlanRequest } from '../planning/types.ts';
import { formatDuration, plural } from '../report/format.ts';

const aims = {
  balanced: 'a short night and early finishes together',
  makespan: 'the shortest night',
  completion: 'the earliest finishes on average',
};

/** Gives, for each job of a plan, one plain line on why it stands where it does. */
export function placeReasons(request: PlanRequest, plan: Plan): (name: string) => string {
  const waiting = new Map(request.jobs.filter((job) => !job.progress).map((job) => [job.name, job]));
  const places = new Map(plan.jobs.filter(({ name }) => waiting.has(name)).map(({ name }, index) => [name, index + 1]));
  const bySize = [...waiting.values()].sort((a, b) => workOf(a) - workOf(b));
  const sizeRanks = new Map(bySize.map(({ name }, index) => [name, index + 1]));
  const mapLimits = new Map(plan.jobs.map(({ name, mapLimit }) => [name, mapLimit]));
  const dependants = new Map<string, number>();
  for (const name of request.jobs.flatMap((job) => job.after ?? []))
    dependants.set(name, (dependants.get(name) ?? 0) + 1);

  return (name) => {
    const job = waiting.get(name)!;
    const size = `its tasks take ${formatDuration(workOf(job))} in all, number ${sizeRanks.get(name)} from the smallest`;
    const rules: Record<OrderName, string> = {
      fifo: 'fifo keeps the listed order',
      'mk-jr': `mk-jr puts reduce-heavy jobs first, and ${describeStages(job)}`,
      'mk-tct-jr': `mk-tct-jr puts small jobs first and then reduce-heavy ones, and ${describeStages(job)}`,
      auto: `auto searched for ${aims[request.objective]}; ${size}`,
    };
    const facts = [
      workOf(job) > 0 ? rules[request.order] : 'it needs no containers, so it starts as soon as it may',
      dependants.has(name) && `${plural(dependants.get(name)!, 'job')} must wait for it`,
      mapLimits.get(name) && `it runs at most ${plural(mapLimits.get(name)!, 'map')} at once, to let other jobs by`,
      job.deadlineSeconds !== undefined && 'it has a deadline',
      job.weight !== undefined && job.weight !== 1 && `its weight is ${job.weight}`,
    ];
    return `${places.get(name)} of ${waiting.size}: ${facts.filter(Boolean).join('; ')}`;
  };
}

function workOf({ maps, reduces }: PlanJob): number {
  return maps.tasks * maps.meanSeconds + reduces.tasks * reduces.meanSeconds;
}

function describeStages({ maps, reduces }: PlanJob): string {
  const [map, reduce] = [maps, reduces].map(({ tasks, meanSeconds }) => formatDuration(tasks * meanSeconds));
  return `it has ${map} of map work and ${reduce} of reduce work`;
}
