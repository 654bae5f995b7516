import type { PlanJob } from '../planning/types.ts';
import { liveAttempts } from '../store/attempts.ts';
import type { Store } from '../store/database.ts';
import { getJob } from '../store/jobs.ts';
import type { Job } from '../store/rows.ts';
import type { LiveJob } from './forecaster.ts';

const noTasks = { tasks: 0, meanSeconds: 0 };

/** A job as it was last planned. One adopted after a restore was never planned. */
export function asPlanned({ id, plan, spec }: Job): PlanJob {
  const shape = plan?.shape ?? { maps: noTasks, reduces: noTasks, offClusterSeconds: 0 };
  return {
    ...shape,
    name: String(id),
    slowStart: plan?.slowStart,
    guessed: plan?.guessed,
    pace: plan?.pace,
    weight: spec.weight,
  };
}

/** The released and unfinished jobs, in the order of their release. */
export function liveJobs(db: Store): LiveJob[] {
  return liveAttempts(db).map((attempt) => {
    const job = getJob(db, attempt.jobId);
    const { stage = 'client', stageSince = attempt.createdAt, maps, reduces } = attempt.progress ?? {};
    const progress = { stage, secondsInStage: Math.max(0, Date.now() - stageSince) / 1000, maps, reduces };
    return { queue: job.queue, job: { ...asPlanned(job), progress } };
  });
}
