import { selectRows, type Store } from './database.ts';
import type { StateCounts } from './runs.ts';

/** A run, or all of a date's single commands. */
export interface RunLine {
  /** Undefined for commands. */
  run?: number;
  batch: string;
  date: string;
  createdAt: number;
  admittedAt?: number;
  finishedAt?: number;
  counts: StateCounts;
}

/** Every unfinished run, and the last few that finished. */
export function recentRuns(db: Store, finishedRuns: number): RunLine[] {
  const text = `WITH shown AS (
      SELECT * FROM runs WHERE finishedAt IS NULL
      UNION ALL SELECT * FROM (SELECT * FROM runs WHERE finishedAt > 0 AND kind != 'command' ORDER BY finishedAt DESC LIMIT ?)
      UNION ALL SELECT * FROM runs WHERE finishedAt > ? AND kind = 'command'),
    states AS (
      SELECT iif(kind = 'command', NULL, shown.id) AS run, batch, date, state, count(*) AS count,
        min(createdAt) AS createdAt, min(admittedAt) AS admittedAt, max(shown.finishedAt) AS finishedAt
      FROM shown CROSS JOIN jobs ON runId = shown.id GROUP BY run, batch, date, state)
    SELECT run, batch, date, min(createdAt) AS createdAt, min(admittedAt) AS admittedAt,
      iif(max(state IN ('waiting', 'running')), NULL, max(finishedAt)) AS finishedAt, json_group_object(state, count) AS counts
    FROM states GROUP BY run, batch, date ORDER BY createdAt`;
  return selectRows<RunLine>(db, text, [finishedRuns, Date.now() - 24 * 3600_000], ['counts']);
}
