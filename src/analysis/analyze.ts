import { groupBy } from '../collections.ts';
import type { Pool } from '../planning/types.ts';
import { sum } from '../profiling/statistics.ts';
import type { Advice, ObservedRun } from '../tuning/types.ts';
import { adviceByRun, type Candidate, rankCandidates } from './candidates.ts';
import { type Night, taskSeconds } from './nights.ts';
import { type Outcome, outcomeOf, planNight, replayNight } from './replay.ts';
import { dependenciesOf, submissionsOf } from './submission.ts';

/** Only `actual` is measured. The other outcomes are simulated. */
export interface NightAnalysis {
  startedAt: number;
  jobs: number;
  failedJobs: number;
  dependencies: number;
  actual: Outcome;
  replayed: Outcome;
  /** The replay's makespan over the actual one, less one. */
  modelError: number;
  planned: Outcome;
  /** With every candidate released for tuning. */
  tuned: Outcome;
}

export interface Analysis {
  nights: NightAnalysis[];
  candidates: Candidate[];
}

export interface AnalysisSetting {
  pool: Pool;
  clusterMb: number;
  ignoreClock: boolean;
}

function analyzeNight(night: Night, setting: AnalysisSetting, advice: Map<string, Advice>): NightAnalysis {
  const { runs, startedAt } = night;
  const submissions = submissionsOf(night);
  const dependencies = dependenciesOf(submissions);
  const actual = outcomeOf(runs.map((run) => (run.finishedAt - startedAt) / 1000));
  const replayed = replayNight(submissions, setting.pool);
  const request = { ...setting, submissions, dependencies };
  const planned = planNight(request);
  return {
    startedAt,
    jobs: runs.length,
    failedJobs: runs.filter((run) => !run.succeeded).length,
    dependencies: [...dependencies.values()].flat().length,
    actual,
    replayed,
    modelError: actual.makespanSeconds > 0 ? replayed.makespanSeconds / actual.makespanSeconds - 1 : 0,
    planned,
    tuned: runs.some((run) => advice.has(run.jobId)) ? planNight({ ...request, advice }) : planned,
  };
}

export function analyzeNights(nights: Night<ObservedRun>[], setting: AnalysisSetting): Analysis {
  const runs = nights.flatMap((night) => night.runs);
  const advice = adviceByRun(runs, setting.pool, setting.clusterMb);
  return {
    nights: nights.map((night) => analyzeNight(night, setting, advice)),
    candidates: rankCandidates(runs, advice),
  };
}

/** The queues that the nights used, the busiest first. */
export function queuesOf(nights: Night[]): string[] {
  const runs = nights.flatMap((night) => night.runs);
  return [...groupBy(runs, (run) => run.queue)]
    .map(([queue, own]) => ({ queue, work: sum(own.map(taskSeconds)) }))
    .sort((a, b) => b.work - a.work)
    .map(({ queue }) => queue);
}
