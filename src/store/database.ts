import Database from 'better-sqlite3';
import { chmodSync, closeSync, mkdirSync, openSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../errors.ts';
import { packagePath } from '../package-path.ts';

export type Store = Database.Database;

const storeFileName = 'warpbeam.db';

/** Whoever can write here can run commands as the launch user, so it must be ours alone. */
export function makePrivateDirectory(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const { uid, mode } = statSync(path);
  if (uid !== process.getuid?.()) {
    throw new InputError(`${path} belongs to another user; run warpbeam as its owner, or choose another directory`);
  }
  if (mode & 0o1000) throw new InputError(`${path} is shared by all users; choose a directory of its own`);
  if (mode & 0o077) chmodSync(path, 0o700);
}

export function openStore(stateDir: string): Store {
  makePrivateDirectory(stateDir);
  const file = join(stateDir, storeFileName);
  // Closing any descriptor of a file drops this process's locks on it, so an existing store is not touched.
  if (!statSync(file, { throwIfNoEntry: false })) closeSync(openSync(file, 'a', 0o600));
  const db = new Database(file, { timeout: 30_000 });
  // An intent to launch must survive a power cut.
  db.pragma('synchronous = FULL');
  useWriteAheadLog(db);
  migrate(db);
  return db;
}

/** SQLite does not wait for the lock that this change takes, and many commands may create one store at once. */
function useWriteAheadLog(db: Store, triesLeft = 500): void {
  try {
    db.pragma('journal_mode = WAL');
  } catch (error) {
    if (!isBusy(error) || triesLeft === 0) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    useWriteAheadLog(db, triesLeft - 1);
  }
}

export function isBusy(error: unknown): boolean {
  return error instanceof Database.SqliteError && error.code.startsWith('SQLITE_BUSY');
}

function migrate(db: Store): void {
  const directory = packagePath('src/store/migrations');
  const migrations = readdirSync(directory).sort();
  const version = (): number => db.pragma('user_version', { simple: true }) as number;
  if (version() === migrations.length) return;
  inTransaction(db, () => {
    if (version() > migrations.length) {
      throw new InputError(`${db.name} was written by a newer warpbeam; upgrade this one`);
    }
    for (const name of migrations.slice(version())) db.exec(readFileSync(join(directory, name), 'utf8'));
    db.pragma(`user_version = ${migrations.length}`);
  });
}

/** Takes the write lock first, so that what `work` reads cannot change before it writes. */
export function inTransaction<T>(db: Store, work: () => T): T {
  return db.transaction(work).immediate();
}

/** Changes whenever anyone has written to the store. */
export function storeVersion(db: Store): string {
  return sql<string>(db, "SELECT data_version || ' ' || total_changes() FROM pragma_data_version").pluck().get()!;
}

const statements = new WeakMap<Store, Map<string, Database.Statement>>();

/** A prepared statement, compiled once for each store. */
export function sql<Row = unknown>(db: Store, text: string): Database.Statement<unknown[], Row> {
  const cache = statements.get(db) ?? new Map<string, Database.Statement>();
  statements.set(db, cache);
  if (!cache.has(text)) cache.set(text, db.prepare(text));
  return cache.get(text) as Database.Statement<unknown[], Row>;
}

/** Reads rows, leaving out null columns and parsing the named JSON ones. */
export function selectRows<Row>(
  db: Store,
  text: string,
  parameters: unknown[] = [],
  jsonColumns: string[] = [],
): Row[] {
  return sql<Record<string, unknown>>(db, text)
    .all(...parameters)
    .map((stored) => {
      const row: Record<string, unknown> = {};
      for (const column in stored) {
        const value = stored[column];
        if (value !== null) row[column] = jsonColumns.includes(column) ? JSON.parse(value as string) : value;
      }
      return row as Row;
    });
}

/** Sets columns of one row. Undefined clears a column, and objects are stored as JSON. */
export function updateRow(db: Store, table: string, key: [column: string, value: unknown], changes: object): void {
  const assignments = Object.keys(changes).map((column) => `${column} = ?`);
  sql(db, `UPDATE ${table} SET ${assignments.join(', ')} WHERE ${key[0]} = ?`).run(...storedValues(changes), key[1]);
}

/** Gives the new row's id. */
export function insertRow(db: Store, table: string, row: object, verb = 'INSERT'): number {
  const columns = Object.keys(row);
  const text = `${verb} INTO ${table} (${columns.join(', ')}) VALUES (${columns.map(() => '?').join(', ')})`;
  return Number(sql(db, text).run(...storedValues(row)).lastInsertRowid);
}

function storedValues(row: object): unknown[] {
  return Object.values(row).map((value: unknown) => {
    if (value === undefined) return null;
    if (typeof value === 'boolean') return Number(value);
    return typeof value === 'object' ? JSON.stringify(value) : value;
  });
}
