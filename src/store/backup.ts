import Database from 'better-sqlite3';
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { InputError } from '../errors.ts';
import type { Store } from './database.ts';
import { setSetting } from './settings.ts';

/** Writes a consistent copy that starts paused, since jobs that it shows waiting may have run by the time it is used. */
export function backUp(db: Store, file: string): void {
  if (existsSync(file)) throw new InputError('it already exists; choose a new name', { file });
  const partial = `${file}.${process.pid}.partial`;
  writeFileSync(partial, '', { flag: 'wx', mode: 0o600 });
  try {
    db.prepare('VACUUM INTO ?').run(partial);
    const copy = new Database(partial);
    setSetting(copy, 'paused', 'paused, since this store was restored from a backup');
    setSetting(copy, 'restored', true);
    copy.close();
    renameSync(partial, file);
  } finally {
    rmSync(partial, { force: true });
  }
}
