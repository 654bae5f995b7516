import { UnreachableError } from '../errors.ts';
import type { JobHistory } from '../hadoop/types.ts';
import { inTransaction, type Store } from '../store/database.ts';
import { addToBacklog, dueInBacklog, postponeInBacklog } from '../store/history-backlog.ts';
import { savePastRun } from '../store/history.ts';
import { getSetting, setSetting } from '../store/settings.ts';
import type { PastRun } from './past-run.ts';

export interface SyncOptions {
  clusterMb: number | undefined;
  /** Stops after the job in hand. The next sync goes on from there. */
  signal?: AbortSignal;
  /** Jobs that finished longer than this before the newest stay in the backlog. */
  spanMs?: number;
  onProgress?: (saved: number) => void;
}

/** A job can be listed later than others that finished after it. */
const overlapMs = 3_600_000;
/** Each commit waits for the disk, so runs are saved this many at a time. */
const pageSize = 50;
/** One job may be too much for the server. This many in a row mean that it is down. */
const maxFaultsInARow = 3;

/** Puts the jobs that have finished since the last listing in the backlog. */
export async function listNewJobs(db: Store, jobHistory: JobHistory): Promise<void> {
  const listedUntil = getSetting(db, 'historyListedUntil') ?? 0;
  const jobs = await jobHistory.listJobs(Math.max(0, listedUntil - overlapMs));
  inTransaction(db, () => {
    for (const job of jobs) addToBacklog(db, job);
    // One node with its clock far ahead must not hide the jobs that follow.
    setSetting(db, 'historyListedUntil', Math.min(jobs.at(-1)?.finishedAt ?? listedUntil, Date.now()));
  });
}

/** Copies our user's finished jobs from JobHistory into the store, newest first. Gives the number copied. */
export async function syncHistory(db: Store, jobHistory: JobHistory, options: SyncOptions): Promise<number> {
  await listNewJobs(db, jobHistory);
  return fetchBacklog(db, jobHistory, options);
}

export async function fetchBacklog(db: Store, jobHistory: JobHistory, options: SyncOptions): Promise<number> {
  const { clusterMb, signal, spanMs, onProgress } = options;
  const startedAt = Date.now();
  let [saved, faultsInARow] = [0, 0];

  async function fetchRun(jobId: string): Promise<PastRun | undefined> {
    try {
      const run = await jobHistory.pastRun(jobId);
      faultsInARow = 0;
      return run;
    } catch (error) {
      if (error instanceof UnreachableError && ++faultsInARow < maxFaultsInARow) return undefined;
      throw error;
    }
  }

  function save(page: Map<string, PastRun | undefined>): void {
    for (const [jobId, run] of page) {
      if (run) savePastRun(db, run, clusterMb);
      else postponeInBacklog(db, jobId, Math.max(startedAt, Date.now()));
      if (run) saved++;
    }
  }

  const finishedFrom = spanMs ? (getSetting(db, 'historyListedUntil') ?? 0) - spanMs : 0;
  while (!signal?.aborted) {
    const jobIds = dueInBacklog(db, startedAt, finishedFrom, pageSize);
    if (jobIds.length === 0) break;
    const page = new Map<string, PastRun | undefined>();
    try {
      // One job at a time, as the server keeps only five parsed.
      for (const jobId of jobIds) if (!signal?.aborted) page.set(jobId, await fetchRun(jobId));
    } finally {
      inTransaction(db, () => save(page));
    }
    onProgress?.(saved);
  }
  return saved;
}
