import { isDeepStrictEqual } from 'node:util';
import type { ResolvedJob } from '../batch/types.ts';
import { InputError } from '../errors.ts';
import { attemptsOfJob, updateAttempt } from './attempts.ts';
import { inTransaction, sql, type Store } from './database.ts';
import { getJob, jobsOfRun, moveJob, selectJobs, standingOf, updateJob } from './jobs.ts';
import type { Job, Run } from './rows.ts';
import { unfinishedRun } from './runs.ts';
import { requestPlan } from './settings.ts';

// What the operator can do to jobs. Each reads the job again under the write lock, since the agent may have moved it on.

/** A running job is only asked to stop here; the agent stops it, and ends it once YARN confirms. */
export function cancelJobs(db: Store, jobs: Pick<Job, 'id'>[]): void {
  inTransaction(db, () => {
    const chosen = jobs.map(({ id }) => standingOf(db, id));
    for (const { id } of chosen.filter(({ state }) => state === 'running')) {
      sql(db, "UPDATE attempts SET stopCause = 'cancel' WHERE jobId = ? AND finishedAt IS NULL").run(id);
    }
    for (const { id } of chosen.filter(({ state }) => state === 'waiting')) {
      moveJob(db, id, 'cancelled', { reason: 'cancelled before it started' });
    }
  });
}

/** Gives the number of jobs changed. A job that is running is not stopped, but a retry of it is held. */
export function setHeld(db: Store, jobs: Job[], held: boolean): number {
  return inTransaction(db, () => {
    const text =
      "UPDATE jobs SET held = @held WHERE id = @id AND held != @held AND (NOT @held OR state IN ('waiting', 'running', 'blocked'))";
    const changed = jobs.filter(({ id }) => sql(db, text).run({ id, held: Number(held) }).changes > 0);
    requestPlan(db);
    return changed.length;
  });
}

export function markJob(db: Store, id: number, state: 'succeeded' | 'failed', force: boolean): void {
  inTransaction(db, () => {
    const job = getJob(db, id);
    const reason = `marked ${state} by the operator`;
    if (job.state === 'running') {
      if (!force)
        throw new InputError(`${job.key} is running; cancel it, or use --force if its edge node is gone for good`);
      updateAttempt(db, attemptsOfJob(db, id).at(-1)!.tag, { state: 'lost', reason, finishedAt: Date.now() });
    }
    if (job.state !== state) moveJob(db, id, state, { reason });
  });
}

/** Sends ended jobs back to wait, and with them whatever they blocked. Gives the keys of jobs whose command has changed. */
export function rerunJobs(db: Store, run: Run, jobs: Job[], currentSpecs: ResolvedJob[]): string[] {
  return inTransaction(db, () => {
    const other = unfinishedRun(db, run.batch, run.date);
    if (other && other.id !== run.id)
      throw new InputError(`a newer run of ${run.batch} for ${run.date} is unfinished; wait for it`);
    for (const { id } of jobs) checkRerun(db, getJob(db, id));
    const fresh = { retriesUsed: 0, notBefore: 0, rank: undefined, waitingSince: undefined };
    for (const { id, spec } of jobs)
      moveJob(db, id, 'waiting', { ...fresh, awaitsPaths: spec.waitFor.length > 0 ? 1 : 0 });
    return takeEdits(db, run, currentSpecs);
  });
}

function checkRerun(db: Store, job: Job): void {
  if (job.callerPid) throw new InputError(`${job.key} ran in its caller's shell; run the command again there`);
  if (job.state === 'blocked') throw new InputError(`${job.key} ${job.reason}; rerun or mark that job`);
  if (job.finishedAt === undefined) throw new InputError(`${job.key} is still ${job.state}`);
  const [reader] = selectJobs(db, "JOIN edges ON jobId = id WHERE afterId = ? AND state = 'running'", job.id);
  if (reader) throw new InputError(`${reader.key} comes after ${job.key} and is running; wait for it or cancel it`);
}

/** The usual reason for a rerun is that the batch file has been mended. The run's order and deadlines stand. */
function takeEdits(db: Store, run: Run, currentSpecs: ResolvedJob[]): string[] {
  const current = new Map(currentSpecs.map((spec) => [spec.name, spec]));
  return jobsOfRun(db, run.id).flatMap((job) => {
    const edited = current.get(job.name);
    if (job.state !== 'waiting' || !edited) return [];
    if (!edited.after.every((name) => job.spec.after.includes(name))) {
      throw new InputError(`${job.key} has gained an \`after:\` since this run began; start a new run`, {
        file: run.file!,
      });
    }
    const spec = { ...edited, after: job.spec.after, deadlineAt: job.deadlineAt };
    updateJob(db, job.id, { spec, rank: undefined, awaitsPaths: spec.waitFor.length > 0 ? 1 : 0 });
    return isDeepStrictEqual(spec.step, job.spec.step) ? [] : [job.key];
  });
}
