import { sum } from '../../profiling/statistics.ts';
import { largest } from '../numbers.ts';
import type { PlanJob, Pool } from '../types.ts';
import { Application } from './application.ts';
import { earlySeconds, isShellStep, leadSeconds, usableMb } from './pool.ts';
import type { YarnBatch } from './simulation.ts';
import type { Tasks } from './tasks.ts';

/** The least that a job can take, with the pool to itself. */
export interface Cost {
  seconds: number;
  mbSeconds: number;
}

function phaseCost(tasks: Tasks, savedSeconds: number): Cost {
  const each = Math.max(tasks.seconds - savedSeconds, 0);
  const straggler = tasks.total > 0 && tasks.waiting === tasks.total ? tasks.stragglerSeconds : 0;
  const runningLeft = Math.max(tasks.seconds * (1 - tasks.elapsedShare) - savedSeconds, 0);
  const waves = Math.ceil(tasks.waiting / tasks.width);
  return {
    seconds: Math.max(waves * each, straggler > 0 ? each + straggler : 0, tasks.running > 0 ? runningLeft : 0),
    mbSeconds: (tasks.waiting * each + straggler + tasks.running * runningLeft) * tasks.mb,
  };
}

export function leastCost(job: PlanJob, pool: Pool): Cost {
  const { offClusterSeconds = 0, progress } = job;
  if (isShellStep(job) || progress?.stage === 'ending') {
    return { seconds: Math.max(offClusterSeconds - (progress?.secondsInStage ?? 0), 0), mbSeconds: 0 };
  }
  const application = Application.of(job, pool);
  const maps = phaseCost(application.maps, 0);
  const reduces = phaseCost(application.reduces, earlySeconds(job, pool, 1));
  const onCluster = maps.seconds + reduces.seconds + pool.overheads.commitSeconds;
  return {
    seconds: (progress ? 0 : leadSeconds(pool)) + onCluster + offClusterSeconds,
    mbSeconds: maps.mbSeconds + reduces.mbSeconds + onCluster * application.masterMb,
  };
}

/** No plan can beat its longest chain of jobs, nor its work spread over the whole pool. */
export function yarnLowerBound({ jobs, graph, pool }: YarnBatch): number {
  const costs = jobs.map((job) =>
    [job.reduces, ...(job.reduceChoices ?? [])].map((reduces) => leastCost({ ...job, reduces }, pool)),
  );
  const least = (job: number, measure: keyof Cost): number => Math.min(...costs[job]!.map((cost) => cost[measure]));
  const chains = graph.chainSeconds((job) => least(job, 'seconds'));
  const longestChain = largest(
    jobs.map((job, index) => chains[index]! + (job.progress ? 0 : (job.notBeforeSeconds ?? 0))),
  );
  const work = sum(jobs.map((_, job) => least(job, 'mbSeconds')));
  if (work === 0) return longestChain;
  const startSeconds = jobs.some((job) => job.progress) ? 0 : leadSeconds(pool);
  return Math.max(longestChain, startSeconds + work / usableMb(pool));
}
