import { groupBy } from '../collections.ts';
import { isSameSize } from '../tuning/signature.ts';
import type { ObservedRun, SignatureSample } from '../tuning/types.ts';
import { selectAttempts } from './attempts.ts';
import { insertRow, inTransaction, selectRows, sql, type Store } from './database.ts';
import { pastRunsOfAttempt } from './history.ts';
import { requestPlan } from './settings.ts';

export function signatureOf(db: Store, job: string): SignatureSample[] {
  return selectRows<SignatureSample>(db, 'SELECT * FROM signature_samples WHERE job = ? ORDER BY rowid', [job]);
}

export function jobsWithSignatures(db: Store): string[] {
  const rows = selectRows<{ job: string }>(db, 'SELECT DISTINCT job FROM signature_samples ORDER BY job');
  return rows.map((row) => row.job);
}

/** Each job's new samples replace those that it had for the same input size. Other sizes stay. */
export function saveSamples(db: Store, samples: SignatureSample[]): void {
  inTransaction(db, () => {
    for (const [job, added] of groupBy(samples, (sample) => sample.job)) {
      const kinds = [...new Map(added.map((sample) => [`${sample.tuned} ${sample.inputBytes}`, sample])).values()];
      const replaces = (old: SignatureSample): boolean =>
        kinds.some((sample) => sample.tuned === old.tuned && isSameSize(sample.inputBytes, old.inputBytes));
      const kept = signatureOf(db, job).filter((old) => !replaces(old));
      forgetSignature(db, job);
      for (const sample of [...kept, ...added]) insertRow(db, 'signature_samples', sample);
    }
  });
}

export function forgetSignature(db: Store, job: string): void {
  requestPlan(db);
  sql(db, 'DELETE FROM signature_samples WHERE job = ?').run(job);
}

/** The runs of a job that a signature is checked against, newest first. */
export function latestRunsOf(db: Store, job: string): ObservedRun[] {
  const clause = 'JOIN jobs ON jobs.id = jobId WHERE key = ? ORDER BY createdAt DESC LIMIT 20';
  return selectAttempts(db, clause, job).flatMap((attempt) => pastRunsOfAttempt(db, attempt));
}
