import { maskStep } from '../batch/secrets.ts';
import { secondsBetween } from '../profiling/statistics.ts';
import { selectRows, type Store } from '../store/database.ts';
import { selectJobs } from '../store/jobs.ts';
import type { Job } from '../store/rows.ts';
import { getRun } from '../store/runs.ts';
import { signatureCharts } from './curves.ts';
import { nextCommands } from './next-commands.ts';
import { attemptRecords, describeJob, predictionOf, reducersUsed } from './night-job.ts';
import type { AttemptRecord } from './spans.ts';
import type { AttemptDetail, JobDetail, PastNight } from './types.ts';

const historyLength = 30;

export function readJobDetail(db: Store, job: Job): JobDetail {
  const run = getRun(db, job.runId);
  const text = 'SELECT id, key, state, edges.reason FROM edges JOIN jobs ON id = afterId WHERE jobId = ?';
  const after = selectRows<JobDetail['after'][number]>(db, text, [job.id]);
  const { basis, placeReason, reducesReason } = job.plan ?? {};
  const earlierIds = after.map(({ id }) => id);
  return {
    job: describeJob(db, job, run, earlierIds, Date.now()),
    timezone: run.timezone,
    command: maskStep(job.spec.step),
    after,
    reasons: { times: basis, place: placeReason, reducers: reducesReason },
    nextCommands: nextCommands(db, job, run),
    attempts: attemptRecords(db, job.id).map((attempt) => describeAttempt(attempt, job)),
    history: historyOf(db, job.key),
    curves: signatureCharts(db, job.key),
  };
}

function describeAttempt(attempt: AttemptRecord, { callerPid }: Job): AttemptDetail {
  const { number, host, state, createdAt, finishedAt, exitCode, reason, note } = attempt;
  return {
    number,
    host,
    state,
    startedAt: createdAt,
    finishedAt,
    exitCode,
    remarks: [reason, note].filter((remark) => remark !== undefined),
    hasLogs: !callerPid && !attempt.logsRemoved && state !== 'unstarted' && state !== 'launching',
    applications: attempt.applications.map(({ id, state, trackingUrl = '' }) => ({
      id,
      state,
      // An application chooses its own tracking address, which could be a script.
      trackingUrl: /^https?:\/\//i.test(trackingUrl) ? trackingUrl : undefined,
    })),
  };
}

function historyOf(db: Store, key: string): PastNight[] {
  const clause = `WHERE key = ? AND startedAt IS NOT NULL AND finishedAt IS NOT NULL ORDER BY id DESC LIMIT ${historyLength}`;
  return selectJobs(db, clause, key)
    .reverse()
    .flatMap((job) => {
      const { id, runId, state } = job;
      const last = attemptRecords(db, id).at(-1);
      const seconds = secondsBetween(last?.createdAt, last?.finishedAt);
      if (!last || seconds === undefined) return [];
      const predictedSeconds = secondsBetween(predictionOf(job)?.from, predictionOf(job)?.to);
      return { jobId: id, date: getRun(db, runId).date, state, seconds, predictedSeconds, reduces: reducersUsed(last) };
    });
}
