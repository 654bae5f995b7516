import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import type { ResolvedBatch } from '../batch/types.ts';
import { InputError } from '../errors.ts';
import { insertRow, inTransaction, selectRows, sql, type Store, updateRow } from './database.ts';
import type { Edge, Run, RunKind } from './rows.ts';
import type { JobState } from './states.ts';

export interface Submission {
  kind: RunKind;
  origin?: string;
  file?: string;
  callerPid?: number;
}

export function selectRuns(db: Store, clause: string, ...parameters: unknown[]): Run[] {
  return selectRows<Run>(db, `SELECT * FROM runs ${clause}`, parameters, ['slots', 'forecast']);
}

export function getRun(db: Store, id: number): Run {
  const [run] = selectRuns(db, 'WHERE id = ?', id);
  if (!run) throw new InputError(`there is no run ${id}; see \`warpbeam status\``);
  return run;
}

export function updateRun(db: Store, id: number, changes: Partial<Run>): void {
  updateRow(db, 'runs', ['id', id], changes);
}

export function unfinishedRun(db: Store, batch: string, date?: string): Run | undefined {
  const clause =
    "WHERE finishedAt IS NULL AND kind != 'command' AND batch = ? AND date = coalesce(?, date) ORDER BY id";
  return selectRuns(db, clause, batch, date ?? null)[0];
}

/** Queues a run, unless its origin has been queued before or the same batch and date is still unfinished. */
export function enqueueRun(db: Store, batch: ResolvedBatch, submission: Submission): { run: Run; created: boolean } {
  return inTransaction(db, () => {
    const origin = submission.origin ?? randomUUID();
    // A schedule may have several slots in a day, and commands are unrelated to one another.
    const mayRepeat = submission.kind === 'command' || submission.kind === 'scheduled';
    const existing =
      selectRuns(db, 'WHERE origin = ?', origin)[0] ??
      (mayRepeat ? undefined : unfinishedRun(db, batch.name, batch.date));
    if (existing) return { run: existing, created: false };

    const { name, date, timezone, order, objective, slots } = batch;
    const { kind, callerPid } = submission;
    const file = submission.file && resolve(submission.file);
    const row = { batch: name, date, timezone, kind, origin, file, orderName: order, objective, slots };
    const runId = insertRow(db, 'runs', { ...row, createdAt: Date.now() });
    insertJobs(db, runId, batch, callerPid);
    return { run: getRun(db, runId), created: true };
  });
}

export function jobKey(batch: string, job: string): string {
  return `${batch}/${job}`;
}

function insertJobs(db: Store, runId: number, batch: ResolvedBatch, callerPid?: number): void {
  const ids = new Map<string, number>();
  for (const spec of batch.jobs) {
    const { name, deadlineAt } = spec;
    const row = { runId, name, key: jobKey(batch.name, name), deadlineAt, callerPid, spec };
    ids.set(name, insertRow(db, 'jobs', { ...row, awaitsPaths: spec.waitFor.length > 0 }));
  }
  for (const job of batch.jobs) {
    for (const after of job.after) addEdge(db, { jobId: ids.get(job.name)!, afterId: ids.get(after)! });
  }
}

export function addEdge(db: Store, edge: Edge): void {
  insertRow(db, 'edges', edge, 'INSERT OR IGNORE');
}

export function edgesOfRun(db: Store, runId: number): Edge[] {
  return selectRows<Edge>(db, 'SELECT edges.* FROM jobs JOIN edges ON jobId = id WHERE runId = ?', [runId]);
}

export type StateCounts = Partial<Record<JobState, number>>;

export function countStates(db: Store, runId: number): StateCounts {
  const text = 'SELECT state, count(*) AS count FROM jobs WHERE runId = ? GROUP BY state';
  const rows = sql<{ state: JobState; count: number }>(db, text).all(runId);
  return Object.fromEntries(rows.map(({ state, count }) => [state, count]));
}

export function describeCounts(counts: StateCounts): string {
  return Object.entries(counts)
    .map(([state, count]) => `${count} ${state}`)
    .join(', ');
}

export function allSucceeded(counts: StateCounts): boolean {
  return Object.keys(counts).every((state) => state === 'succeeded');
}
