import Database from 'better-sqlite3';
import { join } from 'node:path';
import { isBusy } from './database.ts';

// An exclusive SQLite transaction is an operating-system lock: it ends with its process, and never by a time-out.

function tryLock(stateDir: string, statement: string, timeout: number): Database.Database | undefined {
  const lock = new Database(join(stateDir, 'agent.lock'), { timeout });
  try {
    return lock.exec(statement);
  } catch (error) {
    lock.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}

/** A lock that nothing referred to would be closed by the garbage collector. */
const held: Database.Database[] = [];

/** False when another agent owns the store. It is kept until the process ends, since a launch may be in flight till then. */
export function takeAgentLock(stateDir: string): boolean {
  const lock = tryLock(stateDir, 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE', 250);
  if (lock) held.push(lock);
  return lock !== undefined;
}

export function agentIsRunning(stateDir: string): boolean {
  return !tryLock(stateDir, 'SELECT count(*) FROM sqlite_schema', 0)?.close();
}
