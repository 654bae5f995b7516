import { fetchBacklog, listNewJobs } from '../profiling/sync.ts';
import { sql } from '../store/database.ts';
import { getSetting, requestPlan } from '../store/settings.ts';
import type { Connections } from './context.ts';

/** The longest that a run waits for history: it is a help, never a gate. */
export const historyPatienceSeconds = 5;
/** Back from the newest job, this takes in the whole of last night. */
const lastNightMs = 36 * 3_600_000;

export interface HistoryFetch {
  /** Never rejects. */
  lastNight: Promise<void>;
  all: Promise<void>;
}

/** Jobs that were planned on a guess are planned again with what has come. */
export function fetchHistory({ db, cluster: { jobHistory } }: Connections, signal: AbortSignal): HistoryFetch {
  if (!jobHistory) return { lastNight: Promise.resolve(), all: Promise.resolve() };
  const fetch = async (spanMs?: number): Promise<void> => {
    const saved = await fetchBacklog(db, jobHistory, { clusterMb: getSetting(db, 'clusterMb'), signal, spanMs });
    // A job with no plan yet may be in a search that began before these runs came.
    const guessed = "SELECT 1 FROM jobs WHERE state = 'waiting' AND (plan IS NULL OR plan ->> 'guessed')";
    if (saved > 0 && sql(db, guessed).get()) requestPlan(db);
  };
  const lastNight = listNewJobs(db, jobHistory).then(() => fetch(lastNightMs));
  return { lastNight: lastNight.catch(() => {}), all: lastNight.then(() => fetch()) };
}
