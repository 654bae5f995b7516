import { jobDefaults } from '../config/defaults.ts';
import { formatDuration } from '../report/format.ts';
import { inTransaction } from '../store/database.ts';
import { raiseEvent } from '../store/events.ts';
import { dependenciesMet, getJob, moveJob, selectJobs, updateJob } from '../store/jobs.ts';
import type { Job } from '../store/rows.ts';
import { getRun } from '../store/runs.ts';
import { requestPlan } from '../store/settings.ts';
import type { AgentContext } from './context.ts';
import { missingPaths } from './files.ts';
import { maskFor } from './job-logs.ts';

/** Each look starts a JVM on the edge node. */
const lookEveryMs = 15_000;

/** Gives the work of letting jobs go once their `wait_for` paths exist. */
export function pathWaiter(context: AgentContext): () => Promise<void> {
  let nextLook = 0;
  return async () => {
    const { db, launcher } = context;
    const jobs = selectJobs(
      db,
      `INDEXED BY jobs_awaiting_paths JOIN runs ON runs.id = runId
       WHERE awaitsPaths = 1 AND state = 'waiting' AND admittedAt IS NOT NULL AND NOT held AND ${dependenciesMet}`,
    );
    if (jobs.length === 0 || (jobs.every((job) => job.waitingSince) && performance.now() < nextLook)) return;
    const paths = [...new Set(jobs.flatMap((job) => job.spec.waitFor))];
    const missing = await missingPaths(launcher, await launcher.chooseHost(), paths);
    nextLook = performance.now() + lookEveryMs;
    inTransaction(db, () => {
      for (const { id, spec } of jobs)
        recordLook(
          context,
          getJob(db, id),
          spec.waitFor.find((path) => missing.has(path)),
        );
    });
  };
}

function recordLook({ db }: AgentContext, job: Job, missingPath?: string): void {
  if (job.state !== 'waiting') return;
  if (missingPath === undefined) {
    updateJob(db, job.id, { awaitsPaths: 0, reason: undefined });
    requestPlan(db);
    return;
  }
  const path = maskFor(job)(missingPath);
  const { waitingSince = Date.now(), spec } = job;
  const waitSeconds = spec.waitTimeoutSeconds ?? jobDefaults.waitTimeoutSeconds;
  if (Date.now() < waitingSince + waitSeconds * 1000) {
    updateJob(db, job.id, { waitingSince, reason: `waiting for ${path}` });
    return;
  }
  const reason = `${path} did not appear within ${formatDuration(waitSeconds)}`;
  moveJob(db, job.id, 'failed', { reason });
  raiseEvent(db, 'failed', `${job.id}:${waitingSince}`, `${job.key} failed: ${reason}`, {
    run: getRun(db, job.runId),
    job: job.name,
  });
}
