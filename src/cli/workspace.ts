import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/types.ts';
import { openStore, type Store } from '../store/database.ts';
import type { CommonOptions } from './command.ts';

export interface Workspace {
  config: Config;
  db: Store;
}

export function openWorkspace(options: CommonOptions): Workspace {
  const config = loadConfig(options.config);
  return { config, db: openStore(config.stateDir) };
}

/** Reads the store as it stood at one moment. Otherwise a job that moves on between two queries could be in neither. */
export async function inSnapshot<T>(db: Store, read: () => T | Promise<T>): Promise<T> {
  db.exec('BEGIN');
  try {
    return await read();
  } finally {
    db.exec('COMMIT');
  }
}
