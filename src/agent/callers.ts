import { inTransaction, type Store } from '../store/database.ts';
import { moveJob, selectJobs } from '../store/jobs.ts';

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A drop-in command that is still waiting dies with its caller, as the bare command would have. */
export function cancelAbandonedCommands(db: Store): void {
  const abandoned = (): number[] =>
    selectJobs(db, "INDEXED BY jobs_with_caller WHERE callerPid IS NOT NULL AND state = 'waiting'")
      .filter((job) => !isAlive(job.callerPid!))
      .map((job) => job.id);
  if (abandoned().length === 0) return;
  inTransaction(db, () => {
    for (const id of abandoned()) moveJob(db, id, 'cancelled', { reason: 'its caller went away before it started' });
  });
}
