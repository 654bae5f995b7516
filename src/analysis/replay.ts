import { planBatch } from '../planning/plan.ts';
import type { JobShape, Plan, PlanJob, Pool } from '../planning/types.ts';
import type { PastRun } from '../profiling/past-run.ts';
import { mean, most } from '../profiling/statistics.ts';
import type { Advice } from '../tuning/types.ts';
import type { Submission } from './submission.ts';

/** Both run from the night's first submission. */
export interface Outcome {
  makespanSeconds: number;
  meanCompletionSeconds: number;
}

export function outcomeOf(finishSeconds: number[]): Outcome {
  return { makespanSeconds: most(finishSeconds) ?? 0, meanCompletionSeconds: mean(finishSeconds) ?? 0 };
}

function waitOf(seconds: number): JobShape {
  return { maps: { tasks: 0, meanSeconds: 0 }, reduces: { tasks: 0, meanSeconds: 0 }, offClusterSeconds: seconds };
}

/** The tasks of a failed or uber job say little, so such a job only takes the time that it took. */
function jobOf(run: PastRun): PlanJob {
  const { jobId: name, maps, reduces, masterMb, shuffleBytes, slowStart } = run;
  if (!run.succeeded || run.uberized) return { name, ...waitOf((run.finishedAt - run.submittedAt) / 1000) };
  return { name, maps, reduces, masterMb, shuffleBytes, slowStart };
}

function finishTimes(plan: Plan, submissions: Submission[]): number[] {
  const jobIds = new Set(submissions.map(({ run }) => run.jobId));
  return plan.jobs.filter((job) => jobIds.has(job.name)).map((job) => job.finishSeconds);
}

/** The night in the model, submitted as it really was. */
export function replayNight(submissions: Submission[], pool: Pool): Outcome {
  // The release rule holds back no job that is `guessed`, and nor did the script that ran this night.
  const jobs = submissions.flatMap(({ run, follows, pauseSeconds, chainStartSeconds }): PlanJob[] => {
    const job = { ...jobOf(run), guessed: true };
    if (!follows) return [{ ...job, notBeforeSeconds: chainStartSeconds }];
    const pause = { name: `before ${run.jobId}`, after: [follows.jobId], ...waitOf(pauseSeconds) };
    return [pause, { ...job, after: [pause.name] }];
  });
  // Hadoop's submission times already include the client's.
  const asItWas = { ...pool, maxRunning: jobs.length, overheads: { ...pool.overheads, clientSeconds: 0 } };
  return outcomeOf(finishTimes(planBatch({ jobs, pool: asItWas, order: 'fifo', objective: 'balanced' }), submissions));
}

export interface NightPlanRequest {
  submissions: Submission[];
  dependencies: Map<string, string[]>;
  pool: Pool;
  /** Lets jobs that were started by the clock start with the night. */
  ignoreClock: boolean;
  /** By job id, for the jobs that are to be tuned. */
  advice?: Map<string, Advice>;
}

/** Jobs that a script starts side by side are submitted over some seconds. That is no start time to keep. */
const togetherSeconds = 60;

/** The night in the model, as warpbeam would have run it with the same task times. */
export function planNight({ submissions, dependencies, pool, ignoreClock, advice }: NightPlanRequest): Outcome {
  const { clientSeconds } = pool.overheads;
  const jobs = submissions.map(({ run, pauseSeconds, chainStartSeconds }): PlanJob => {
    const job = jobOf(run);
    const tuned = advice?.get(run.jobId);
    return {
      ...job,
      ...(tuned && { reduces: tuned.reduces, reduceChoices: tuned.choices }),
      after: dependencies.get(run.jobId),
      notBeforeSeconds: ignoreClock || chainStartSeconds <= togetherSeconds ? 0 : chainStartSeconds,
      slowStart: run.slowStart === pool.siteSlowStart ? undefined : run.slowStart,
      // What the script did between two jobs would still have to be done.
      offClusterSeconds: (job.offClusterSeconds ?? 0) + Math.max(0, pauseSeconds - clientSeconds),
    };
  });
  const plan = planBatch({ jobs, pool, order: 'auto', objective: 'balanced' });
  return outcomeOf(finishTimes(plan, submissions).map((seconds) => Math.max(0, seconds - clientSeconds)));
}
