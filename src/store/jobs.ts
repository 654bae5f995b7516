import { inTransaction, selectRows, sql, type Store, updateRow } from './database.ts';
import { raiseEvent } from './events.ts';
import type { Job } from './rows.ts';
import { countStates, describeCounts, getRun, updateRun } from './runs.ts';
import { requestPlan } from './settings.ts';
import { isUnfinished, type JobState, jobTransitions } from './states.ts';

export function selectJobs(db: Store, clause: string, ...parameters: unknown[]): Job[] {
  return selectRows<Job>(db, `SELECT jobs.* FROM jobs ${clause}`, parameters, ['spec', 'plan', 'firstPlan']);
}

export function getJob(db: Store, id: number): Job {
  return selectJobs(db, 'WHERE id = ?', id)[0]!;
}

/** Far cheaper than `getJob`, which parses the job's settings and plans. */
export function standingOf(db: Store, id: number): Pick<Job, 'id' | 'state' | 'key' | 'runId'> {
  return sql<Job>(db, 'SELECT id, state, key, runId FROM jobs WHERE id = ?').get(id)!;
}

/** In listed order. */
export function jobsOfRun(db: Store, runId: number): Job[] {
  return selectJobs(db, 'WHERE runId = ? ORDER BY id', runId);
}

export function updateJob(db: Store, id: number, changes: Partial<Omit<Job, 'state'>>): void {
  updateRow(db, 'jobs', ['id', id], changes);
}

/** A subquery on `jobs`: the ids of what the job comes after and has not succeeded. */
export const unmetDependencies = `SELECT afterId FROM edges JOIN jobs AS earlier ON earlier.id = afterId
  WHERE jobId = jobs.id AND earlier.state != 'succeeded'`;

export const dependenciesMet = `NOT EXISTS (${unmetDependencies})`;

/** A condition on `jobs`: planned, and held back at `@now` by nothing but what it comes after. */
export const isOtherwiseReady =
  "state = 'waiting' AND rank IS NOT NULL AND NOT held AND NOT awaitsPaths AND notBefore <= @now";

/** The one way in which a job changes state. Its dependants and its run follow in the same transaction. */
export function moveJob(db: Store, id: number, to: JobState, changes: Partial<Omit<Job, 'state'>> = {}): void {
  inTransaction(db, () => {
    const { state: from, key, runId } = standingOf(db, id);
    if (!(jobTransitions[from] as readonly JobState[]).includes(to)) {
      throw new Error(`${key} cannot go from ${from} to ${to}`);
    }
    const finishedAt = isUnfinished(to) ? undefined : Date.now();
    updateRow(db, 'jobs', ['id', id], { state: to, reason: undefined, finishedAt, ...changes });
    if (to === 'running') return;

    const touchedRuns = new Set([runId]);
    const blocks = (state: JobState): boolean => !isUnfinished(state) && state !== 'succeeded';
    if (blocks(from) && !blocks(to)) unblockDependants(db, id, touchedRuns);
    if (blocks(to)) blockDependants(db, id, key, touchedRuns);
    if (to === 'waiting') blockIfDoomed(db, id, touchedRuns);
    for (const touched of touchedRuns) settleRun(db, touched);
    if (from !== 'running' || to !== 'succeeded') requestPlan(db);
  });
}

/** Jobs in the given state that can be reached from one through jobs in that state. */
function dependantsIn(db: Store, id: number, state: JobState): { id: number; runId: number }[] {
  const text = `WITH RECURSIVE later (id, runId) AS (
      VALUES (@id, NULL)
      UNION SELECT jobs.id, jobs.runId FROM later CROSS JOIN edges ON afterId = later.id CROSS JOIN jobs ON jobs.id = jobId
      WHERE jobs.state = @state)
    SELECT * FROM later WHERE id != @id`;
  return sql<{ id: number; runId: number }>(db, text).all({ id, state });
}

function block(db: Store, id: number, cause: string): void {
  updateRow(db, 'jobs', ['id', id], { state: 'blocked', reason: `comes after ${cause}`, finishedAt: Date.now() });
}

function blockDependants(db: Store, id: number, cause: string, touchedRuns: Set<number>): void {
  for (const dependant of dependantsIn(db, id, 'waiting')) {
    block(db, dependant.id, cause);
    touchedRuns.add(dependant.runId);
  }
}

function unblockDependants(db: Store, id: number, touchedRuns: Set<number>): void {
  const dependants = dependantsIn(db, id, 'blocked');
  for (const dependant of dependants) {
    updateRow(db, 'jobs', ['id', dependant.id], { state: 'waiting', reason: undefined, finishedAt: undefined });
    touchedRuns.add(dependant.runId);
  }
  for (const dependant of dependants) blockIfDoomed(db, dependant.id, touchedRuns);
}

/** Blocks a waiting job that comes after one that ended without success. */
export function blockIfDoomed(db: Store, id: number, touchedRuns: Set<number>): void {
  const text = `SELECT earlier.key, jobs.runId FROM jobs JOIN edges ON jobId = jobs.id JOIN jobs AS earlier ON earlier.id = afterId
    WHERE jobs.id = ? AND jobs.state = 'waiting' AND earlier.state NOT IN ('waiting', 'running', 'succeeded')`;
  const cause = sql<{ key: string; runId: number }>(db, text).get(id);
  if (!cause) return;
  block(db, id, cause.key);
  touchedRuns.add(cause.runId);
  blockDependants(db, id, cause.key, touchedRuns);
}

/** Finishes a run with nothing left to do, and sends a reopened one back to wait for its turn. */
export function settleRun(db: Store, runId: number): void {
  const run = getRun(db, runId);
  const unfinished = sql(db, "SELECT 1 FROM jobs WHERE runId = ? AND state IN ('waiting', 'running')").get(runId);
  if (unfinished && run.finishedAt) {
    updateRun(db, runId, { finishedAt: undefined, admittedAt: undefined });
    sql(db, 'UPDATE jobs SET rank = NULL WHERE runId = ?').run(runId);
  }
  if (unfinished || run.finishedAt) return;
  const finishedAt = Date.now();
  updateRun(db, runId, { finishedAt });
  if (run.kind === 'command' || run.kind === 'calibration') return;
  const message = `${run.batch} for ${run.date} finished: ${describeCounts(countStates(db, runId))}`;
  raiseEvent(db, 'finished', `${runId}:${finishedAt}`, message, { run });
}
