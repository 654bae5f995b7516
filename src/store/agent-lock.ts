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

/** Gives the function that lets go, or undefined when another agent owns the store. */
export function takeAgentLock(stateDir: string): (() => void) | undefined {
  const lock = tryLock(stateDir, 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE', 250);
  return lock && (() => void lock.close());
}

export function agentIsRunning(stateDir: string): boolean {
  return !tryLock(stateDir, 'SELECT count(*) FROM sqlite_schema', 0)?.close();
}
