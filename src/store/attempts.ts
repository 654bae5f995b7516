import { createHash } from 'node:crypto';
import { insertRow, selectRows, type Store, updateRow } from './database.ts';
import { moveJob } from './jobs.ts';
import type { Attempt, Job, OwnedApplication } from './rows.ts';
import { getRun } from './runs.ts';
import { getSetting } from './settings.ts';

export const tagPrefix = 'warpbeam-';

export function selectAttempts(db: Store, clause: string, ...parameters: unknown[]): Attempt[] {
  const jsonColumns = ['properties', 'ownOutputs', 'progress'];
  return selectRows<Attempt>(db, `SELECT attempts.* FROM attempts ${clause}`, parameters, jsonColumns);
}

/** In the order of their release. */
export function liveAttempts(db: Store): Attempt[] {
  return selectAttempts(db, 'INDEXED BY one_live_attempt_a_job WHERE finishedAt IS NULL ORDER BY rowid');
}

/** Oldest first. */
export function attemptsOfJob(db: Store, jobId: number): Attempt[] {
  return selectAttempts(db, 'WHERE jobId = ? ORDER BY number', jobId);
}

export function getAttempt(db: Store, tag: string): Attempt {
  return selectAttempts(db, 'WHERE tag = ?', tag)[0]!;
}

export function updateAttempt(db: Store, tag: string, changes: Partial<Attempt>): void {
  updateRow(db, 'attempts', ['tag', tag], changes);
}

/**
 * The tag follows from the run's origin and holds nothing random, so a store restored from a backup arrives at the same
 * tags and finds the run directories of whatever ran since.
 */
export function nextAttemptOf(db: Store, job: Job): { tag: string; number: number } {
  const number = attemptsOfJob(db, job.id).length + 1;
  const identity = JSON.stringify([getSetting(db, 'storeId'), getRun(db, job.runId).origin, job.name]);
  return { tag: `${tagPrefix}${createHash('sha256').update(identity).digest('hex').slice(0, 24)}-${number}`, number };
}

/** Commits the intent to launch. Call it in a transaction that has seen the job waiting. */
export function beginAttempt(
  db: Store,
  job: Job,
  details: Pick<Attempt, 'host' | 'clusterCreatedAt' | 'properties' | 'requestedReduces'>,
): Attempt {
  const createdAt = Date.now();
  const next = nextAttemptOf(db, job);
  insertRow(db, 'attempts', { ...next, jobId: job.id, createdAt, ...details });
  moveJob(db, job.id, 'running', { startedAt: createdAt });
  return getAttempt(db, next.tag);
}

export function applicationsOf(db: Store, tag: string): OwnedApplication[] {
  return selectRows<OwnedApplication>(db, 'SELECT * FROM applications WHERE tag = ? ORDER BY startedAt, id', [tag]);
}

export function saveApplication(db: Store, tag: string, application: OwnedApplication): void {
  const { id, state, diagnostics, trackingUrl, startedAt, launchedAt, finishedAt, memoryMbSeconds } = application;
  const row = { tag, id, state, diagnostics, trackingUrl, startedAt, launchedAt, finishedAt, memoryMbSeconds };
  insertRow(db, 'applications', row, 'REPLACE');
}

export function isLive(application: Pick<OwnedApplication, 'state'>): boolean {
  return application.state === 'accepted' || application.state === 'running';
}

/** The id under which JobHistory knows an application. */
export function historyId(applicationId: string): string {
  return applicationId.replace('application_', 'job_');
}
