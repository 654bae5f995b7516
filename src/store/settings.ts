import { insertRow, selectRows, sql, type Store } from './database.ts';

/** Single values that the store keeps. */
export interface Settings {
  storeId: string;
  /** Why nothing is being launched. */
  paused: string;
  /** Set in a backup, until the store has been compared with the run directories. */
  restored: boolean;
  /** Changes whenever the plan no longer describes the queue. */
  queueVersion: number;
  /** What the agent cannot reach or do at present, by source. */
  problems: Record<string, string>;
  /** Where live attempts keep their run directories. */
  runDir: string;
  /** The cluster's memory as last seen. */
  clusterMb: number;
  /** For each job being calibrated, the run of its trials. */
  calibrations: Record<string, number>;
  /** The latest finish time that JobHistory has listed, by its own clock. */
  historyListedUntil: number;
  /** For each scheduled batch, the time up to which its slots have been dealt with. */
  scheduledUntil: Record<string, { schedule: string; until: number }>;
}

export function getSetting<Name extends keyof Settings>(db: Store, name: Name): Settings[Name] | undefined {
  const text = 'SELECT value FROM settings WHERE name = ?';
  return selectRows<{ value: Settings[Name] }>(db, text, [name], ['value'])[0]?.value;
}

export function setSetting<Name extends keyof Settings>(
  db: Store,
  name: Name,
  value: Settings[Name] | undefined,
): void {
  if (JSON.stringify(value) === JSON.stringify(getSetting(db, name))) return;
  if (value === undefined) sql(db, 'DELETE FROM settings WHERE name = ?').run(name);
  else insertRow(db, 'settings', { name, value: JSON.stringify(value) }, 'REPLACE');
}

export function requestPlan(db: Store): void {
  sql(db, "INSERT INTO settings VALUES ('queueVersion', 1) ON CONFLICT DO UPDATE SET value = value + 1").run();
}
