import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { beginAttempt, saveApplication, updateAttempt } from '../../src/store/attempts.ts';
import { openStore } from '../../src/store/database.ts';
import { getJob, jobsOfRun, moveJob, updateJob } from '../../src/store/jobs.ts';
import { enqueueRun, getRun, updateRun } from '../../src/store/runs.ts';
import { scratchDirectory, warpbeam } from './cli.ts';

/** An empty store, its config, and the command pointed at both. */
export function scratchStore(web = 'port: 0') {
  const directory = scratchDirectory({ 'warpbeam.yaml': `state_dir: state\nweb: { ${web} }\n` });
  const file = join(directory, 'warpbeam.yaml');
  const config = loadConfig(file);
  const db = openStore(config.stateDir);
  onTestFinished(() => void db.close());
  return { directory, config, db, cli: (...args) => warpbeam([...args, '--config', file], { cwd: directory }) };
}

/** Queues a run of jobs given as `{ name: overrides }`, and gives their ids by name. */
export function queueRun(db, jobs, { batch = 'nightly', date = '2025-03-14', kind = 'submitted' } = {}) {
  const specs = Object.entries(jobs).map(([name, overrides]) => ({
    name,
    step: { kind: 'command', words: ['hadoop', 'jar', '/opt/etl.jar', name] },
    ...{ after: [], inputs: [], outputs: [], waitFor: [] },
    ...overrides,
  }));
  const resolved = { name: batch, date, timezone: 'UTC', order: 'auto', objective: 'balanced', jobs: specs };
  const { run } = enqueueRun(db, resolved, { kind });
  return { runId: run.id, ids: Object.fromEntries(jobsOfRun(db, run.id).map((job) => [job.name, job.id])) };
}

export function planJob(db, id, releaseAt, seconds, more = {}) {
  const at = (share) => Math.round(releaseAt + seconds * 1000 * share);
  const plan = {
    shape: { maps: { tasks: 8, meanSeconds: seconds / 2 }, reduces: { tasks: 2, meanSeconds: seconds / 3 } },
    ...{ releaseAt, mapsStartAt: at(0.1), mapsEndAt: at(0.6), finishAt: at(1) },
    ...{ basis: 'from its last 5 runs', placeReason: 'short jobs go first', ...more },
  };
  updateJob(db, id, { plan, firstPlan: plan });
}

/** Records an attempt as the agent would have. With no `seconds` it is still running. */
export function recordAttempt(db, id, { startedAt, seconds, state = 'succeeded', reason, application, ...columns }) {
  const { tag, number } = beginAttempt(db, getJob(db, id), { host: 'edge1:22', properties: {} });
  const finishedAt = seconds === undefined ? undefined : Math.round(startedAt + seconds * 1000);
  updateAttempt(db, tag, {
    createdAt: startedAt,
    finishedAt,
    state: finishedAt ? state : 'running',
    reason,
    ...columns,
  });
  const applicationId = `application_1741900000000_${number}${String(id).padStart(3, '0')}`;
  if (application) saveApplication(db, tag, { id: applicationId, state, diagnostics: '', finishedAt, ...application });
  if (finishedAt) moveJob(db, id, state, { reason, startedAt, finishedAt });
  const run = getRun(db, getJob(db, id).runId);
  if (run.finishedAt) updateRun(db, run.id, { finishedAt });
  return applicationId;
}
