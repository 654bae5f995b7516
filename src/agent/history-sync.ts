import { syncHistory } from '../profiling/sync.ts';
import { getSetting } from '../store/settings.ts';
import type { Connections } from './context.ts';

/** The longest that a plan waits for history: it is a help, never a gate. */
export const historyPatienceSeconds = 5;

export async function fetchHistory({ db, cluster }: Connections, signal: AbortSignal): Promise<void> {
  if (cluster.jobHistory) await syncHistory(db, cluster.jobHistory, { clusterMb: getSetting(db, 'clusterMb'), signal });
}
