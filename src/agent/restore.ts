import { launchHosts } from '../launch/launcher.ts';
import { beginAttempt, nextAttemptOf } from '../store/attempts.ts';
import { inTransaction, sql } from '../store/database.ts';
import { getJob, selectJobs } from '../store/jobs.ts';
import { getSetting, setSetting } from '../store/settings.ts';
import type { AgentContext } from './context.ts';

/** After a restore, adopts the jobs that were launched since the backup was taken, so that they do not run again. */
export async function reconcileRestoredStore({ db, config, launcher, log }: AgentContext): Promise<void> {
  if (!getSetting(db, 'restored')) return;
  // Read first: the flag may be dropped only after a look that began once the operator had resumed.
  const resumed = getSetting(db, 'paused') === undefined;
  const waiting = new Map(selectJobs(db, "WHERE state = 'waiting'").map((job) => [nextAttemptOf(db, job).tag, job]));
  const usedHosts = sql<string>(db, 'SELECT DISTINCT host FROM attempts WHERE finishedAt IS NULL').pluck().all();
  for (const host of waiting.size > 0 ? new Set([...launchHosts(config.launch), ...usedHosts]) : []) {
    for (const [tag, { state }] of await launcher.inspect(host, [...waiting.keys()])) {
      if (state.kind === 'unclaimed') continue;
      inTransaction(db, () => {
        const job = getJob(db, waiting.get(tag)!.id);
        if (job.state !== 'waiting') return;
        beginAttempt(db, job, { host, properties: {} });
        log.info(`${job.key} was launched after the backup was taken, and is adopted`);
      });
    }
  }
  if (resumed) setSetting(db, 'restored', undefined);
}
