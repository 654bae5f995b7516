import { median, secondsBetween } from '../profiling/statistics.ts';
import { applicationsOf, attemptsOfJob, historyId } from '../store/attempts.ts';
import { sql, type Store } from '../store/database.ts';
import { pastRunsById } from '../store/history.ts';
import type { Job, Run } from '../store/rows.ts';
import { isUnfinished } from '../store/states.ts';
import { describeProgress } from './activity.ts';
import { deadlineOf } from './deadline.ts';
import { type AttemptRecord, attemptSpans, clipSpans, plannedSpans } from './spans.ts';
import type { NightJob, Span } from './types.ts';

const usualRuns = { least: 2, most: 10 };

export function attemptRecords(db: Store, jobId: number): AttemptRecord[] {
  return attemptsOfJob(db, jobId).map((attempt) => ({
    ...attempt,
    applications: applicationsOf(db, attempt.tag).map((application) => ({
      ...application,
      pastRun: pastRunsById(db, [historyId(application.id)])[0],
    })),
  }));
}

export function describeJob(db: Store, job: Job, run: Run, after: number[], now: number): NightJob {
  const { id, name, state, plan } = job;
  const attempts = attemptRecords(db, id).filter((attempt) => attempt.state !== 'unstarted');
  const last = state === 'waiting' ? undefined : attempts.at(-1);
  const expected = isUnfinished(state) && !job.held ? plan : undefined;
  return {
    id,
    batch: run.batch,
    date: run.date,
    name,
    state,
    detail: detailOf(job, last),
    after,
    attempts: attempts.length,
    startedAt: last?.createdAt,
    finishedAt: last?.finishedAt,
    seconds: secondsBetween(last?.createdAt, last?.finishedAt ?? now),
    usualSeconds: usualSeconds(db, job),
    reduces: last ? reducersUsed(last) : plan?.reduces,
    predicted: predictionOf(job),
    expectedFinishAt: expected && Math.max(expected.finishAt, now),
    deadline: deadlineOf(job, now),
    spans: attempts.flatMap((attempt) => attemptSpans(attempt, now)),
    expectedSpans: expected ? expectedSpans(expected, now) : [],
    note: last?.note,
  };
}

/** The times of a job never seen before are a stand-in, and not worth comparing with. */
export function predictionOf({ firstPlan }: Job): NightJob['predicted'] {
  return firstPlan && !firstPlan.guessed ? { from: firstPlan.releaseAt, to: firstPlan.finishAt } : undefined;
}

function expectedSpans(plan: NonNullable<Job['plan']>, now: number): Span[] {
  return clipSpans(plannedSpans({ ...plan, maps: plan.shape.maps.tasks, reduces: plan.shape.reduces.tasks }), now);
}

export function reducersUsed({ applications, progress, requestedReduces }: AttemptRecord): number | undefined {
  return applications.at(-1)?.pastRun?.reduces.tasks ?? progress?.reduces?.total ?? requestedReduces;
}

/** Commands with no name may share a key and be quite different jobs, so nothing is usual for them. */
function usualSeconds(db: Store, job: Job): number | undefined {
  const text = `SELECT (attempts.finishedAt - createdAt) / 1000.0 AS seconds FROM jobs CROSS JOIN attempts ON jobId = id
    WHERE key = ? AND id < ? AND attempts.state = 'succeeded' ORDER BY id DESC LIMIT ${usualRuns.most}`;
  const earlier = sql<{ seconds: number }>(db, text).all(job.key, job.id);
  return earlier.length >= usualRuns.least ? median(earlier.map((row) => row.seconds)) : undefined;
}

function detailOf(job: Job, attempt: AttemptRecord | undefined): string | undefined {
  if (job.state === 'running') return attempt?.stopCause ? 'being stopped' : describeProgress(attempt?.progress);
  if (job.state !== 'waiting') return job.reason;
  if (job.held) return 'held';
  return job.reason ?? (job.awaitsPaths ? 'waits for its input' : undefined);
}
