import { isAboutToEnd } from '../planning/release.ts';
import type { PlanJob, Pool } from '../planning/types.ts';
import { leadSeconds } from '../planning/yarn/pool.ts';
import type { Store } from '../store/database.ts';
import { isOtherwiseReady, selectJobs, unmetDependencies } from '../store/jobs.ts';
import type { Job } from '../store/rows.ts';
import type { LiveJob } from './forecaster.ts';
import { asPlanned } from './live-jobs.ts';

const waitsOnlyForEnding = `WHERE id IN (SELECT jobId FROM edges WHERE afterId IN (SELECT value FROM json_each(@ending)))
  AND ${isOtherwiseReady} AND queue = @queue AND rank < @rank
  AND NOT EXISTS (${unmetDependencies} EXCEPT SELECT value FROM json_each(@ending))
  ORDER BY rank LIMIT 20`;
const forgetAfterMs = 3_600_000;

/** A job whose parents end a moment late keeps its place in the plan: a large job that passed it would hold it up. */
export class KeptPlaces {
  /** By job id. A parent can look nearly done for ever, so each place is kept only so long. */
  private readonly keptUntil = new Map<number, number>();

  constructor(private readonly db: Store) {}

  before({ queue, rank }: Job, live: LiveJob[], pool: Pool): PlanJob[] {
    const ending = live.filter(({ job }) => isAboutToEnd(job, pool)).map(({ job }) => Number(job.name));
    if (ending.length === 0) return [];
    const now = Date.now();
    for (const [id, until] of this.keptUntil) if (now > until + forgetAfterMs) this.keptUntil.delete(id);
    const awaited = selectJobs(this.db, waitsOnlyForEnding, { ending: JSON.stringify(ending), queue, rank, now });
    for (const { id } of awaited) {
      if (!this.keptUntil.has(id)) this.keptUntil.set(id, now + 2000 * leadSeconds(pool));
    }
    return awaited.filter(({ id }) => now < this.keptUntil.get(id)!).map(asPlanned);
  }
}
