import { applicationsOf, attemptsOfJob, isLive, saveApplication } from '../store/attempts.ts';
import { inTransaction } from '../store/database.ts';
import { raiseEvent } from '../store/events.ts';
import { getJob, moveJob, updateJob } from '../store/jobs.ts';
import type { Job } from '../store/rows.ts';
import { getRun } from '../store/runs.ts';
import type { AgentContext } from './context.ts';

const lookAgainMs = 3000;

/** A last look before a job runs again, for an application that reached YARN after its attempt was judged. */
export async function earlierAttemptsAreOver({ db, cluster, problems }: AgentContext, job: Job): Promise<boolean> {
  const tags = attemptsOfJob(db, job.id).map(({ tag }) => tag);
  if (tags.length === 0) return true;
  const tagged = await problems.guard('checking before a retry', () =>
    cluster.resourceManager.taggedApplications(tags),
  );
  if (!tagged) return false;
  const known = new Set(
    tags
      .flatMap((tag) => applicationsOf(db, tag))
      .filter((app) => app.state === 'succeeded')
      .map(({ id }) => id),
  );
  const live = tagged.find(isLive);
  const lateSuccess = tagged.find(({ id, state }) => state === 'succeeded' && !known.has(id));
  if (!live && !lateSuccess) return true;

  inTransaction(db, () => {
    if (getJob(db, job.id).state !== 'waiting') return;
    if (live) {
      updateJob(db, job.id, {
        notBefore: Date.now() + lookAgainMs,
        reason: `waiting for ${live.id}, from an earlier attempt`,
      });
    } else if (lateSuccess) {
      const reason = `its driver failed, but ${lateSuccess.id} went on to succeed`;
      saveApplication(
        db,
        tags.find((tag) => lateSuccess.tags.includes(tag))!,
        { ...lateSuccess, diagnostics: '' },
      );
      moveJob(db, job.id, 'failed', { reason });
      raiseEvent(db, 'failed', lateSuccess.id, `${job.key} failed: ${reason}`, {
        run: getRun(db, job.runId),
        job: job.name,
      });
    }
  });
  return false;
}
