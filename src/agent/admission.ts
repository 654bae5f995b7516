import { inTransaction, sql, type Store } from '../store/database.ts';
import { blockIfDoomed, jobsOfRun, selectJobs, settleRun } from '../store/jobs.ts';
import type { Job, Run } from '../store/rows.ts';
import { addEdge, selectRuns, updateRun } from '../store/runs.ts';
import { requestPlan } from '../store/settings.ts';
import { pathOrder } from './job-history.ts';

/** The runs whose turn has come. A batch's runs go one at a time, oldest date first and backfills last. */
export function runsDue(db: Store): Run[] {
  return selectRuns(
    db,
    `WHERE finishedAt IS NULL AND admittedAt IS NULL AND (kind = 'command' OR batch NOT IN (
       SELECT batch FROM runs WHERE finishedAt IS NULL AND admittedAt IS NOT NULL AND kind != 'command'))
     ORDER BY kind = 'backfill', date, id`,
  );
}

export function admitRuns(db: Store): void {
  if (runsDue(db).length === 0) return;
  inTransaction(db, () => {
    const runs = runsDue(db);
    const firstOfBatch = new Map(
      runs
        .filter(({ kind }) => kind !== 'command')
        .toReversed()
        .map((run) => [run.batch, run]),
    );
    for (const run of firstOfBatch.values()) {
      updateRun(db, run.id, { admittedAt: Date.now() });
      keepPathOrder(db, jobsOfRun(db, run.id), (job) => job.name);
    }
    if (runs.some(({ kind }) => kind === 'command')) admitCommands(db);
    requestPlan(db);
  });
}

/** Queued commands keep their order of arrival where paths overlap. A drop-in's caller orders its own. */
function admitCommands(db: Store): void {
  const unfinished = "kind = 'command' AND runs.finishedAt IS NULL";
  sql(db, `UPDATE runs SET admittedAt = ? WHERE ${unfinished} AND admittedAt IS NULL`).run(Date.now());
  const queued = selectJobs(
    db,
    `JOIN runs ON runs.id = runId WHERE ${unfinished} AND callerPid IS NULL ORDER BY jobs.id`,
  );
  keepPathOrder(db, queued, (job) => String(job.id));
}

function keepPathOrder(db: Store, jobs: Job[], nameOf: (job: Job) => string): void {
  const byName = new Map(jobs.map((job) => [nameOf(job), job]));
  const touchedRuns = new Set<number>();
  const named = jobs.map((job) => ({ key: job.key, spec: { ...job.spec, name: nameOf(job) } }));
  for (const { before, after, reason } of pathOrder(db, named)) {
    const later = byName.get(after)!;
    // What is already planned or launched has had its edges.
    if (later.state !== 'waiting' || later.rank !== undefined) continue;
    addEdge(db, { jobId: later.id, afterId: byName.get(before)!.id, reason });
    blockIfDoomed(db, later.id, touchedRuns);
  }
  for (const runId of touchedRuns) settleRun(db, runId);
}
