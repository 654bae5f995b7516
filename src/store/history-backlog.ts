import type { ListedJob } from '../hadoop/types.ts';
import { sql, type Store } from './database.ts';

/** With the delays below, a job is asked for over about 40 minutes. */
const maxTries = 5;
const firstRetryMs = 30_000;

export function addToBacklog(db: Store, { jobId, finishedAt }: ListedJob): void {
  sql(
    db,
    `INSERT OR IGNORE INTO history_backlog (jobId, finishedAt) SELECT @jobId, @finishedAt
     WHERE NOT EXISTS (SELECT 1 FROM past_runs WHERE jobId = @jobId)`,
  ).run({ jobId, finishedAt });
}

/** Ids of the jobs to fetch now, newest first. */
export function dueInBacklog(db: Store, now: number, finishedFrom: number, limit: number): string[] {
  const text = `SELECT jobId FROM history_backlog WHERE tries < ${maxTries} AND nextTryAt <= ? AND finishedAt >= ?
     ORDER BY finishedAt DESC LIMIT ?`;
  return sql<{ jobId: string }>(db, text)
    .all(now, finishedFrom, limit)
    .map((row) => row.jobId);
}

/** Each delay is four times the last. */
export function postponeInBacklog(db: Store, jobId: string, now: number): void {
  const text = `UPDATE history_backlog SET tries = tries + 1, nextTryAt = ? + (${firstRetryMs} << (2 * tries))
     WHERE jobId = ?`;
  sql(db, text).run(now, jobId);
}
