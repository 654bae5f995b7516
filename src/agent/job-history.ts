import { pathEdges } from '../batch/path-order.ts';
import type { ResolvedJob } from '../batch/types.ts';
import type { DriverTimes } from '../profiling/pool.ts';
import { recentAttempts } from '../profiling/shape.ts';
import { applicationsOf, tagPrefix } from '../store/attempts.ts';
import { selectRows, sql, type Store } from '../store/database.ts';
import { pastRunsById, pastRunsOfAttempt, pastRunsOfCommand } from '../store/history.ts';
import type { Attempt, OwnedApplication } from '../store/rows.ts';
import { sizeRatio } from '../tuning/evidence.ts';
import type { ObservedRun } from '../tuning/types.ts';
import { mapLimitKey } from './attempt-properties.ts';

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
  /** The latest run's limit on running maps, unless we set it. */
  ownMapLimit?: number;
}

const nightsRead = 20;

const columnsRead = ['tag', 'jobId', 'state', 'createdAt', 'finishedAt', 'stopCause', 'requestedReduces'] as const;
type AttemptOutcome = Pick<Attempt, (typeof columnsRead)[number]> & { givenMapLimit?: string };

interface EndedAttempt extends AttemptOutcome {
  applications: OwnedApplication[];
  /** For a success that launched something, once JobHistory has given all of it. */
  launch?: ObservedRun[];
}

const latestOutcomes = `SELECT ${columnsRead.map((column) => `attempts.${column}`).join()},
    properties ->> '$."${mapLimitKey}"' AS givenMapLimit
  FROM attempts JOIN jobs ON jobs.id = jobId WHERE key = ? AND attempts.state IN ('succeeded', 'failed')
  ORDER BY jobs.id DESC, number DESC LIMIT ?`;

/** Newest first, each read only when it is asked for. */
function* endedAttempts(db: Store, key: string, limit: number): Generator<EndedAttempt> {
  for (const attempt of selectRows<AttemptOutcome>(db, latestOutcomes, [key, limit])) {
    const applications = applicationsOf(db, attempt.tag);
    const runs = attempt.state === 'succeeded' ? pastRunsOfAttempt(db, attempt, applications) : [];
    yield {
      ...attempt,
      applications,
      launch: runs.length > 0 && runs.length === applications.length ? runs : undefined,
    };
  }
}

function successesOfCommand(db: Store, spec: ResolvedJob, limit: number): ObservedRun[] {
  return pastRunsOfCommand(db, spec.step, limit).filter((run) => run.succeeded);
}

/** Runs of the same command that warpbeam did not launch. Without them, one odd first night would be all that is known. */
function otherLaunches(db: Store, spec: ResolvedJob, own: ObservedRun[][]): ObservedRun[][] {
  const newest = own[0]?.[0];
  if (!newest || own.length >= recentAttempts || own.some((launch) => launch.length > 1)) return [];
  const isOurs = ({ jobId, tags }: ObservedRun): boolean =>
    tags.some((tag) => tag.startsWith(tagPrefix)) || own.some(([run]) => run!.jobId === jobId);
  const others = successesOfCommand(db, spec, nightsRead).filter((run) => !isOurs(run));
  if (others.length === 0) return [];
  // They have only Hadoop's count of bytes read, while ours have the size that was measured.
  const ratio = sizeRatio(newest.inputBytes, pastRunsById(db, [newest.jobId])[0]?.inputBytes);
  return others
    .slice(0, recentAttempts - own.length)
    .map((run) => [{ ...run, inputBytes: run.inputBytes && run.inputBytes * ratio }]);
}

export function pastOf(db: Store, { key, spec }: KnownJob): JobPast {
  const past: JobPast = { launches: [], offClusterSeconds: [], failedCounts: [], overridesCount: false };
  for (const attempt of endedAttempts(db, key, nightsRead)) {
    const { state, applications, launch, requestedReduces } = attempt;
    if (state === 'failed') {
      const failedOnCluster = attempt.stopCause === 'timeout' || applications.some((app) => app.state === 'failed');
      if (requestedReduces !== undefined && failedOnCluster) past.failedCounts.push(requestedReduces);
    } else if (applications.length === 0) {
      past.offClusterSeconds.push((attempt.finishedAt! - attempt.createdAt) / 1000);
    } else if (launch) {
      const limit = launch[0]!.maps.runningLimit;
      if (past.launches.length === 0 && String(limit) !== attempt.givenMapLimit) past.ownMapLimit = limit;
      past.launches.push(launch);
      if (requestedReduces === undefined) past.ownCount ??= launch[0]?.reduces.tasks;
      else past.overridesCount ||= launch.some((run) => run.reduces.tasks !== requestedReduces);
    }
  }
  if (past.launches.length + past.offClusterSeconds.length > 0) {
    past.launches.push(...otherLaunches(db, spec, past.launches));
  } else {
    past.launches = successesOfCommand(db, spec, nightsRead).map((run) => [run]);
    past.ownCount = past.launches[0]?.[0]?.reduces.tasks;
    past.ownMapLimit = past.launches[0]?.[0]?.maps.runningLimit;
  }
  return past;
}

/** The first of `pastOf`'s launches, at a fraction of the cost, since it looks only three attempts back. */
export function lastLaunchOf(db: Store, { key, spec }: KnownJob): ObservedRun[] {
  const limit = 3;
  let ranOffCluster = false;
  for (const { launch, state, applications } of endedAttempts(db, key, limit)) {
    if (launch) return launch;
    ranOffCluster ||= state === 'succeeded' && applications.length === 0;
  }
  return ranOffCluster ? [] : successesOfCommand(db, spec, limit).slice(0, 1);
}

/** The order that the jobs' paths call for, beyond their `after:`. */
export function pathOrder(db: Store, jobs: KnownJob[]): ReturnType<typeof pathEdges> {
  const learned = new Map<string, { inputs: string[]; outputs: string[] }>();
  for (const job of jobs) {
    const runs = lastLaunchOf(db, job);
    if (runs.length === 0) continue;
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
