import type { ResolvedBatch } from '../batch/types.ts';
import { InputError } from '../errors.ts';
import { inTransaction, type Store } from './database.ts';
import type { Run } from './rows.ts';
import { enqueueRun, selectRuns } from './runs.ts';
import { getSetting, setSetting } from './settings.ts';

/** A job's calibration, finished or not, whose results have not yet been taken. */
export function openCalibration(db: Store, job: string): Run | undefined {
  return selectRuns(db, 'WHERE id = ?', getSetting(db, 'calibrations')?.[job] ?? null)[0];
}

export function beginCalibration(db: Store, job: string, trials: ResolvedBatch): Run {
  return inTransaction(db, () => {
    const { run, created } = enqueueRun(db, trials, { kind: 'calibration' });
    if (!created) throw new InputError(`${run.batch} is already under way as run ${run.id}; wait for it or cancel it`);
    setSetting(db, 'calibrations', { ...getSetting(db, 'calibrations'), [job]: run.id });
    return run;
  });
}

export function closeCalibration(db: Store, job: string): void {
  const others = Object.entries(getSetting(db, 'calibrations') ?? {}).filter(([key]) => key !== job);
  setSetting(db, 'calibrations', Object.fromEntries(others));
}
