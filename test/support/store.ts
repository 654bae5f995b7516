import { onTestFinished } from 'vitest';
import { parseBatch } from '../../src/batch/load.ts';
import { resolveBatch } from '../../src/batch/resolve.ts';
import { openStore } from '../../src/store/database.ts';
import { enqueueRun } from '../../src/store/runs.ts';
import { scratchDirectory } from './cli.ts';

export function scratchStore() {
  const db = openStore(scratchDirectory());
  db.pragma('synchronous = OFF');
  onTestFinished(() => void db.close());
  return db;
}

export const batchOf = (batch: object, name = 'night') => parseBatch(JSON.stringify(batch), `${name}.json`);

export const enqueue = (db, batch: object, { name = 'night', date = undefined } = {}) =>
  enqueueRun(db, resolveBatch(batchOf(batch, name), [], { startAt: Date.now(), date }), { kind: 'submitted' }).run;
