import { syncHistory } from '../profiling/sync.ts';
import { sql } from '../store/database.ts';
import { getSetting, requestPlan } from '../store/settings.ts';
import type { Connections } from './context.ts';

/** The longest that a run waits for history: it is a help, never a gate. */
export const historyPatienceSeconds = 5;
/** Back from the newest job, this takes in the whole of last night. */
export const lastNightMs = 36 * 3_600_000;

/** Without `spanMs`, it fetches all. Jobs that were planned on a guess are planned again with what has come. */
export async function fetchHistory({ db, cluster }: Connections, signal: AbortSignal, spanMs?: number): Promise<void> {
  if (!cluster.jobHistory) return;
  const saved = await syncHistory(db, cluster.jobHistory, { clusterMb: getSetting(db, 'clusterMb'), signal, spanMs });
  // A job with no plan yet may be in a search that began before these runs came.
  const guessed = "SELECT 1 FROM jobs WHERE state = 'waiting' AND (plan IS NULL OR plan ->> 'guessed')";
  if (saved > 0 && sql(db, guessed).get()) requestPlan(db);
}
