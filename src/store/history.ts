import type { Step } from '../batch/types.ts';
import { programOf } from '../profiling/arguments.ts';
import { isRunOf, lookupKey, lookupKeys } from '../profiling/identity.ts';
import type { PastRun } from '../profiling/past-run.ts';
import type { ObservedRun } from '../tuning/types.ts';
import { applicationsOf, historyId } from './attempts.ts';
import { insertRow, sql, type Store } from './database.ts';
import type { Attempt } from './rows.ts';

interface Row {
  run: string;
  clusterMb: number | null;
}

/** Runs that share a path or a class with a command, looked through before giving up on finding more of its own. */
const maxCandidates = 2000;

const observed = (row: Row): ObservedRun => ({
  ...(JSON.parse(row.run) as PastRun),
  clusterMb: row.clusterMb ?? undefined,
});

function select(db: Store, clauses: string, ...parameters: unknown[]): ObservedRun[] {
  return sql<Row>(db, `SELECT run, clusterMb FROM past_runs ${clauses}`)
    .all(...parameters)
    .map(observed);
}

export function savePastRun(db: Store, run: PastRun, clusterMb: number | undefined): void {
  const { jobId, driverClass, finishedAt } = run;
  insertRow(db, 'past_runs', { jobId, lookupKey: lookupKey(run), driverClass, finishedAt, clusterMb, run }, 'REPLACE');
  sql(db, 'DELETE FROM history_backlog WHERE jobId = ?').run(jobId);
}

/** In the order of `jobIds`, without those that are not stored. */
export function pastRunsById(db: Store, jobIds: string[]): ObservedRun[] {
  return jobIds.flatMap((jobId) => select(db, 'WHERE jobId = ?', jobId));
}

/**
 * What an attempt ran. Its input has the size measured beforehand, where there is one: that is what tonight's is
 * compared with, and Hadoop's counter is far smaller for a job that reads only some columns or files.
 */
export function pastRunsOfAttempt(
  db: Store,
  { tag, jobId }: Pick<Attempt, 'tag' | 'jobId'>,
  applications = applicationsOf(db, tag),
): ObservedRun[] {
  const measured = sql<number | null>(db, "SELECT plan ->> 'inputBytes' FROM jobs WHERE id = ?").pluck().get(jobId);
  const jobIds = applications.map(({ id }) => historyId(id));
  return pastRunsById(db, jobIds).map((run) => ({ ...run, inputBytes: measured || run.inputBytes }));
}

/** Newest first, whoever launched them. */
export function pastRunsOfCommand(db: Store, step: Step, limit: number): ObservedRun[] {
  const candidates = sql<{ jobId: string }>(
    db,
    `SELECT jobId FROM past_runs WHERE lookupKey IN (SELECT value FROM json_each(?)) OR driverClass = ?
     ORDER BY +finishedAt DESC LIMIT ${maxCandidates}`,
  ).all(JSON.stringify(lookupKeys(step)), programOf(step) ?? null);
  const runs: ObservedRun[] = [];
  for (const { jobId } of candidates) {
    if (runs.length >= limit) break;
    runs.push(...pastRunsById(db, [jobId]).filter((run) => isRunOf(step, run)));
  }
  return runs;
}

/** Newest first. */
export function recentPastRuns(db: Store, limit: number): ObservedRun[] {
  return select(db, 'ORDER BY finishedAt DESC LIMIT ?', limit);
}

/** Oldest first. */
export function pastRunsSince(db: Store, finishedFrom: number): ObservedRun[] {
  return select(db, 'WHERE finishedAt >= ? ORDER BY finishedAt', finishedFrom);
}

/** Gives the number of runs removed. */
export function prunePastRuns(db: Store, before: number): number {
  sql(db, 'DELETE FROM history_backlog WHERE finishedAt < ?').run(before);
  return sql(db, 'DELETE FROM past_runs WHERE finishedAt < ?').run(before).changes;
}
