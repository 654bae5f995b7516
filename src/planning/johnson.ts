import type { Order } from './graph.ts';
import { sum } from '../profiling/statistics.ts';
import { compareLoosely } from './numbers.ts';
import type { JobShape, OrderName, Phase } from './types.ts';

export interface SlotSplit {
  map: number;
  reduce: number;
}

/** The paper's M and R for each job: the time of each phase if it could be spread evenly over its slots. */
export interface StageTimes {
  map: number[];
  reduce: number[];
}

export function workSeconds(phase: Phase): number {
  return phase.tasks * phase.meanSeconds;
}

export function stageTimes(jobs: JobShape[], slots: SlotSplit): StageTimes {
  return {
    map: jobs.map((job) => workSeconds(job.maps) / slots.map),
    reduce: jobs.map((job) => workSeconds(job.reduces) / slots.reduce),
  };
}

/** MK_JR, which is Johnson's rule: jobs with M <= R by rising M, then the rest by falling R. */
export function mkJr({ map, reduce }: StageTimes, jobs: Order = [...map.keys()]): Order {
  const leads = (job: number): boolean => compareLoosely(map[job]!, reduce[job]!) <= 0;
  return [
    ...jobs.filter(leads).sort((a, b) => compareLoosely(map[a]!, map[b]!)),
    ...jobs.filter((job) => !leads(job)).sort((a, b) => compareLoosely(reduce[b]!, reduce[a]!)),
  ];
}

/** MK_TCT_JR: MK_JR on the jobs whose M + R is at most the geometric mean, then MK_JR on the rest. */
export function mkTctJr(times: StageTimes, jobs: Order = [...times.map.keys()]): Order {
  const total = (job: number): number => times.map[job]! + times.reduce[job]!;
  const logarithms = jobs.filter((job) => total(job) > 0).map((job) => Math.log(total(job)));
  const mean = Math.exp(sum(logarithms) / Math.max(logarithms.length, 1));
  const isSmall = (job: number): boolean => compareLoosely(total(job), mean) <= 0;
  const large = jobs.filter((job) => !isSmall(job));
  return [...mkJr(times, jobs.filter(isSmall)), ...mkJr(times, large)];
}

export type RuleName = Exclude<OrderName, 'auto'>;

/** The orders that need no search. Each ranks the given jobs, or all of them. */
export const rules: Record<RuleName, (times: StageTimes, jobs?: Order) => Order> = {
  fifo: (times, jobs = [...times.map.keys()]) => jobs,
  'mk-jr': mkJr,
  'mk-tct-jr': mkTctJr,
};
