import { pathEdges } from '../batch/path-order.ts';
import type { ResolvedJob } from '../batch/types.ts';
import type { DriverTimes } from '../profiling/pool.ts';
import { applicationsOf, selectAttempts } from '../store/attempts.ts';
import { sql, type Store } from '../store/database.ts';
import { pastRunsOfAttempt, pastRunsOfCommand } from '../store/history.ts';
import type { ObservedRun } from '../tuning/types.ts';

/** A job, whether or not it has been queued. */
export interface KnownJob {
  key: string;
  spec: ResolvedJob;
}

/** What is known of a job's earlier nights, newest first. */
export interface JobPast {
  /** For each success, the MapReduce jobs that its driver launched. */
  launches: ObservedRun[][];
  /** How long each success that launched nothing took. */
  offClusterSeconds: number[];
  /** Reducer counts that we set, and with which one of its applications failed. */
  failedCounts: number[];
  /** Its driver used another count than the one it was given. */
  overridesCount: boolean;
  /** The count of the latest run whose count we did not set. */
  ownCount?: number;
}

export function pastOf(db: Store, { key, spec }: KnownJob, nights = 20): JobPast {
  const past: JobPast = { launches: [], offClusterSeconds: [], failedCounts: [], overridesCount: false };
  const clause = `JOIN jobs ON jobs.id = jobId WHERE key = ? AND attempts.state IN ('succeeded', 'failed')
    ORDER BY jobs.id DESC, number DESC LIMIT ?`;
  for (const { tag, jobId, state, requestedReduces, createdAt, finishedAt, stopCause } of selectAttempts(
    db,
    clause,
    key,
    nights,
  )) {
    const applications = applicationsOf(db, tag);
    if (state === 'failed') {
      const failedOnCluster = stopCause === 'timeout' || applications.some((app) => app.state === 'failed');
      if (requestedReduces !== undefined && failedOnCluster) past.failedCounts.push(requestedReduces);
    } else if (applications.length === 0) {
      past.offClusterSeconds.push((finishedAt! - createdAt) / 1000);
    } else {
      const runs = pastRunsOfAttempt(db, { tag, jobId });
      if (runs.length < applications.length) continue;
      past.launches.push(runs);
      if (requestedReduces === undefined) past.ownCount ??= runs[0]?.reduces.tasks;
      past.overridesCount ||=
        requestedReduces !== undefined && runs.some((run) => run.reduces.tasks !== requestedReduces);
    }
  }
  if (past.launches.length + past.offClusterSeconds.length === 0) {
    past.launches = pastRunsOfCommand(db, spec.step, nights)
      .filter((run) => run.succeeded)
      .map((run) => [run]);
    past.ownCount = past.launches[0]?.[0]?.reduces.tasks;
  }
  return past;
}

/** The order that the jobs' paths call for, beyond their `after:`. */
export function pathOrder(db: Store, jobs: KnownJob[]): ReturnType<typeof pathEdges> {
  const learned = new Map<string, { inputs: string[]; outputs: string[] }>();
  for (const job of jobs) {
    const [runs] = pastOf(db, job, 3).launches;
    if (!runs) continue;
    learned.set(job.spec.name, {
      inputs: runs.flatMap((run) => run.inputPaths),
      outputs: runs.flatMap((run) => run.outputPaths),
    });
  }
  return pathEdges(
    jobs.map(({ spec }) => spec),
    learned,
  );
}

/** The edge node's part of our recent successes. The cluster's clock is read to the second, so a small skew is noise. */
export function recentDriverTimes(db: Store): DriverTimes[] {
  const text = `SELECT (min(applications.startedAt) - skew - createdAt) / 1000.0 AS clientSeconds,
      (recent.finishedAt + skew - max(applications.finishedAt)) / 1000.0 AS exitSeconds
    FROM (SELECT tag, createdAt, finishedAt, iif(abs(clusterCreatedAt - createdAt) > 2000, clusterCreatedAt - createdAt, 0) AS skew
      FROM attempts WHERE state = 'succeeded' ORDER BY rowid DESC LIMIT 200) AS recent JOIN applications USING (tag)
    GROUP BY tag HAVING clientSeconds > 0 AND exitSeconds >= 0`;
  return sql<DriverTimes>(db, text).all();
}
