import { selectRows, sql, type Store } from '../store/database.ts';
import type { Run } from '../store/rows.ts';
import { allSucceeded, countStates, selectRuns } from '../store/runs.ts';

export interface RunFilter {
  batch?: string;
  date?: string;
}

/** Long enough for any night, and short enough to leave out the one before. */
export const nightMs = 16 * 3_600_000;

/** The runs of one date or, with none given, those of the night that is under way or ended last. */
export function selectNightRuns(db: Store, { batch, date }: RunFilter, now: number): Run[] {
  const scope = "WHERE coalesce(batch = ?, kind != 'calibration' OR finishedAt IS NULL)";
  if (date) return withoutSuperseded(db, selectRuns(db, `${scope} AND date = ? ORDER BY id`, batch ?? null, date));
  const lastActivity = sql<{ at: number | null }>(db, `SELECT max(coalesce(finishedAt, ?)) AS at FROM runs ${scope}`);
  const since = (lastActivity.get(now, batch ?? null)?.at ?? now) - nightMs;
  const recent = `${scope} AND (finishedAt IS NULL OR finishedAt > ?) ORDER BY id`;
  return withoutSuperseded(db, selectRuns(db, recent, batch ?? null, since));
}

/** A later run of a batch and date replaces an earlier one, but a later schedule slot does not mend a failed one. */
function withoutSuperseded(db: Store, runs: Run[]): Run[] {
  const latest = new Map(runs.filter((run) => run.kind !== 'command').map((run) => [batchAndDate(run), run]));
  return runs.filter((run) => {
    const last = latest.get(batchAndDate(run));
    if (run.kind === 'command' || run === last || !run.finishedAt) return true;
    return run.kind === 'scheduled' && last?.kind === 'scheduled' && !allSucceeded(countStates(db, run.id));
  });
}

export function batchAndDate(run: Run): string {
  return `${run.date} ${run.batch}`;
}

export function recentDates(db: Store, batch?: string): string[] {
  const text = 'SELECT DISTINCT date FROM runs WHERE batch = coalesce(?, batch) ORDER BY date DESC LIMIT 60';
  return selectRows<Run>(db, text, [batch ?? null]).map((run) => run.date);
}

export function knownBatches(db: Store): string[] {
  return selectRows<Run>(db, 'SELECT DISTINCT batch FROM runs').map((run) => run.batch);
}
