import type { Connections } from '../agent/context.ts';
import { median } from '../profiling/statistics.ts';
import { closeCalibration } from '../store/calibrations.ts';
import { inTransaction, type Store } from '../store/database.ts';
import { savePastRun } from '../store/history.ts';
import { jobsOfRun } from '../store/jobs.ts';
import type { Run } from '../store/rows.ts';
import { enqueueRun, getRun } from '../store/runs.ts';
import { getSetting } from '../store/settings.ts';
import { saveSamples } from '../store/signatures.ts';
import type { SignatureSample } from '../tuning/types.ts';
import { type Trial, trialsOf } from './results.ts';

export interface Conclusion {
  trials: Trial[];
  /** What was stored as the signature. Empty when nothing was. */
  samples: SignatureSample[];
}

/** An unfinished sweep with fewer counts than this is not worth the signature that it would replace. */
const leastCounts = 3;

export async function concludeCalibration(connections: Connections, key: string, run: Run): Promise<Conclusion> {
  const { db, cluster } = connections;
  const clusterMb = getSetting(db, 'clusterMb');
  for (const { historyId, record } of trialsOf(db, run.id)) {
    const fetched = historyId && !record && (await cluster.jobHistory?.pastRun(historyId).catch(() => undefined));
    if (fetched) savePastRun(db, fetched, clusterMb);
  }
  const trials = trialsOf(db, run.id);
  const inputBytes = Math.round(median(trials.map((trial) => trial.record?.inputBytes)) ?? 0) || undefined;
  const common = {
    job: key,
    source: 'calibration' as const,
    inputBytes,
    clusterMb,
    recordedAt: getRun(db, run.id).finishedAt ?? Date.now(),
  };
  const timed = trials.flatMap(({ tuned, tasks, seconds }) => (seconds ? [{ ...common, tuned, tasks, seconds }] : []));
  const isEnough = timed.length === trials.length || new Set(timed.map(({ tasks }) => tasks)).size >= leastCounts;
  const samples = isEnough && !trials.some((trial) => trial.objection) ? timed : [];
  inTransaction(db, () => {
    saveSamples(db, samples);
    closeCalibration(db, key);
  });
  return { trials, samples };
}

/** The chain's last job removes the whole scratch directory, so it is queued again, once, if it was not reached. */
export function cleanUpRun(db: Store, run: Run): Run | undefined {
  const last = jobsOfRun(db, run.id).at(-1);
  if (!last || last.state === 'succeeded') return undefined;
  const { date, timezone, orderName: order, objective } = run;
  const jobs = [{ ...last.spec, name: 'clean-up', after: [] }];
  return enqueueRun(
    db,
    { name: `${run.batch}.${run.id}`, date, timezone, order, objective, jobs },
    { kind: 'calibration', origin: `${run.origin}:clean-up` },
  ).run;
}
