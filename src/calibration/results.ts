import type { PastRun } from '../profiling/past-run.ts';
import { sum } from '../profiling/statistics.ts';
import { plural } from '../report/format.ts';
import { applicationsOf, attemptsOfJob, historyId } from '../store/attempts.ts';
import { sql, type Store } from '../store/database.ts';
import { pastRunsOfAttempt } from '../store/history.ts';
import { jobsOfRun } from '../store/jobs.ts';
import type { Job } from '../store/rows.ts';
import type { SignatureSample } from '../tuning/types.ts';

export interface Trial {
  job: Job;
  tuned: SignatureSample['tuned'];
  tasks: number;
  /** These three are known once it has succeeded. */
  seconds?: number;
  gbHours?: number;
  historyId?: string;
  /** Undefined until JobHistory has given it. */
  record?: PastRun;
  /** Other tenants held containers meanwhile. */
  shared?: boolean;
  /** Why its time says nothing about its count. */
  objection?: string;
}

/** A calibration's trials as they stand, in order. */
export function trialsOf(db: Store, runId: number): Trial[] {
  return jobsOfRun(db, runId).flatMap((job) => {
    const { maps, reduces } = job.spec;
    const tasks = maps ?? reduces;
    if (typeof tasks !== 'number') return [];
    const trial: Trial = { job, tuned: maps ? 'maps' : 'reduces', tasks };
    return [job.state === 'succeeded' ? measured(db, trial) : trial];
  });
}

/** Timed from the launch of its ApplicationMaster, so that a wait in the queue is left out. */
function measured(db: Store, trial: Trial): Trial {
  const attempt = attemptsOfJob(db, trial.job.id).at(-1);
  const applications = attempt ? applicationsOf(db, attempt.tag) : [];
  const [only] = applications;
  if (!only || applications.length > 1) {
    return { ...trial, objection: `its driver launched ${plural(applications.length, 'job')}, not one` };
  }
  const [from, to] = [only.launchedAt ?? only.startedAt, only.finishedAt];
  if (only.state !== 'succeeded' || !from || !to) return trial;
  const [record] = attempt ? pastRunsOfAttempt(db, attempt) : [];
  const used = record?.[trial.tuned].tasks ?? trial.tasks;
  const hint = used === 0 ? '; for a generator, use --tune maps' : '';
  return {
    ...trial,
    seconds: Math.max(to - from, 1) / 1000,
    gbHours: (only.memoryMbSeconds ?? 0) / 1024 / 3600,
    historyId: historyId(only.id),
    record,
    shared:
      sql(db, 'SELECT 1 FROM usage WHERE at BETWEEN ? AND ? AND othersMb > capacityMb / 10').get(from, to) !==
      undefined,
    objection: used === trial.tasks ? undefined : `it was given ${trial.tasks} ${trial.tuned} but used ${used}${hint}`,
  };
}

export function gbHoursOf(trials: Trial[]): number {
  return sum(trials.map((trial) => trial.gbHours ?? 0));
}
