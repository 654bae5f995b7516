import { Gauge, Registry } from 'prom-client';
import { selectRows, type Store } from '../store/database.ts';
import { selectJobs } from '../store/jobs.ts';
import type { Run, UsageSample } from '../store/rows.ts';
import { countStates } from '../store/runs.ts';
import { getSetting } from '../store/settings.ts';
import { jobStates } from '../store/states.ts';
import { deadlineOf } from './deadline.ts';
import { selectNightRuns } from './select-runs.ts';

type AddGauge = (name: string, help: string, ...labelNames: string[]) => Gauge;

/** Served without a token, so the only text of the user's here is batch names. */
export async function renderMetrics(db: Store, healthy: boolean): Promise<{ type: string; body: string }> {
  const registry = new Registry();
  const gauge: AddGauge = (name, help, ...labelNames) =>
    new Gauge({ name: `warpbeam_${name}`, help, labelNames, registers: [registry] });
  addAgent(gauge, db, healthy);
  addNight(gauge, db, selectNightRuns(db, {}, Date.now()));
  addBatches(gauge, db);
  addUsage(gauge, db);
  return { type: registry.contentType, body: await registry.metrics() };
}

function addAgent(gauge: AddGauge, db: Store, healthy: boolean): void {
  gauge('healthy', "1 while the agent's loop is turning.").set(Number(healthy));
  gauge('paused', '1 while nothing is being launched.').set(Number(getSetting(db, 'paused') !== undefined));
  gauge('problems', 'Things that the agent cannot reach or do.').set(
    Object.keys(getSetting(db, 'problems') ?? {}).length,
  );
  gauge('resident_memory_bytes', 'Memory held by the agent.').set(process.memoryUsage.rss());

  const raised = gauge('event_timestamp_seconds', 'When an event of this kind was last raised.', 'kind', 'batch');
  const text = "SELECT kind, coalesce(batch, '') AS batch, max(createdAt) AS at FROM events GROUP BY 1, 2";
  for (const { at, ...labels } of selectRows<{ kind: string; batch: string; at: number }>(db, text)) {
    raised.set(labels, at / 1000);
  }
}

function addNight(gauge: AddGauge, db: Store, runs: Run[]): void {
  const jobs = gauge('jobs', 'Jobs of the latest night.', 'batch', 'state');
  const deadlines = gauge('deadlines', 'Jobs of the latest night that have a deadline.', 'batch', 'outlook');
  for (const { id, batch } of runs) {
    const counts = countStates(db, id);
    for (const state of jobStates) jobs.inc({ batch, state }, counts[state] ?? 0);
    for (const job of selectJobs(db, 'WHERE runId = ? AND deadlineAt IS NOT NULL', id)) {
      const deadline = deadlineOf(job, Date.now());
      if (deadline) deadlines.inc({ batch, outlook: deadline.outlook.replace(' ', '_') });
    }
  }

  const took = gauge('batch_duration_seconds', "Length of the batch's latest run, so far.", 'batch');
  const predicted = gauge('batch_predicted_seconds', "Length that was predicted for the batch's latest run.", 'batch');
  for (const { batch, kind, admittedAt, createdAt, finishedAt = Date.now(), forecast } of runs) {
    if (kind === 'command') continue;
    took.set({ batch }, (finishedAt - (forecast?.plannedAt ?? admittedAt ?? createdAt)) / 1000);
    if (forecast) predicted.set({ batch }, forecast.makespanSeconds);
  }
}

function addBatches(gauge: AddGauge, db: Store): void {
  const text = `SELECT batch, max(finishedAt) AS at FROM runs WHERE finishedAt IS NOT NULL AND kind != 'calibration'
    AND NOT EXISTS (SELECT 1 FROM jobs WHERE runId = runs.id AND state != 'succeeded') GROUP BY batch`;
  const succeeded = gauge('batch_success_timestamp_seconds', 'When a run last ended with no job amiss.', 'batch');
  for (const { batch, at } of selectRows<{ batch: string; at: number }>(db, text)) succeeded.set({ batch }, at / 1000);
}

function addUsage(gauge: AddGauge, db: Store): void {
  const [usage] = selectRows<UsageSample>(db, 'SELECT * FROM usage ORDER BY at DESC LIMIT 1');
  if (!usage) return;
  const mebibyte = 1024 ** 2;
  gauge('containers', 'YARN containers held by our jobs.').set(usage.containers);
  gauge('queue_capacity_bytes', 'YARN memory that our user may take.').set(usage.capacityMb * mebibyte);
  const used = gauge('queue_used_bytes', 'YARN memory in use, as last seen.', 'by');
  used.set({ by: 'warpbeam' }, usage.ourMb * mebibyte);
  used.set({ by: 'others' }, usage.othersMb * mebibyte);
}
