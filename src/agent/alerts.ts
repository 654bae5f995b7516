import { formatDuration } from '../report/format.ts';
import { raiseEvent } from '../store/events.ts';
import { selectJobs } from '../store/jobs.ts';
import { getRun, selectRuns } from '../store/runs.ts';
import { getSetting } from '../store/settings.ts';
import type { AgentContext } from './context.ts';

/** Raises the events that come from something failing to happen. */
export function raiseAlerts({ db, config }: Pick<AgentContext, 'db' | 'config'>): void {
  const now = Date.now();
  const late = `WHERE state IN ('waiting', 'running') AND deadlineAt < max(?, coalesce(plan ->> 'finishAt', 0))
    AND NOT EXISTS (SELECT 1 FROM events WHERE key = 'deadline-at-risk:' || jobs.id)`;
  for (const job of selectJobs(db, late, now)) {
    const lateSeconds = (Math.max(now, job.plan?.finishAt ?? 0) - job.deadlineAt!) / 1000;
    const message = `${job.key} is expected to miss its deadline by at least ${formatDuration(lateSeconds)}`;
    raiseEvent(db, 'deadline-at-risk', String(job.id), message, { run: getRun(db, job.runId), job: job.name });
  }

  const idle = `WHERE finishedAt IS NULL AND kind = 'scheduled' AND createdAt < ?
    AND NOT EXISTS (SELECT 1 FROM jobs WHERE runId = runs.id AND startedAt IS NOT NULL)`;
  for (const run of selectRuns(db, idle, now - config.agent.startGraceSeconds * 1000)) {
    const cause =
      getSetting(db, 'paused') ??
      (run.admittedAt ? Object.values(getSetting(db, 'problems') ?? {})[0] : 'an earlier run of it is unfinished');
    const message = `${run.batch} for ${run.date} has not started: ${cause ?? 'its jobs are held or waiting'}`;
    raiseEvent(db, 'not-started', String(run.id), message, { run });
  }
}
