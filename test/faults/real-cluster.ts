import { execFile, spawn } from 'node:child_process';
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Cluster, TrueApplication } from './cluster.ts';

const run = promisify(execFile);

/** The default sandbox, watched over connections that no fault touches. */
export async function useRealCluster(home: string): Promise<Cluster> {
  const sandbox = realpathSync('.sandbox');
  const { resourceManagers, jobHistory } = JSON.parse(readFileSync(join(sandbox, 'sandbox.json'), 'utf8'));
  const apps = `${resourceManagers[0]}/ws/v1/cluster/apps`;
  const since = Date.now();
  const seen = new Map<string, TrueApplication>();
  const getJson = async (url: string) => (await fetch(url)).json();

  async function applications() {
    for (const app of (await getJson(`${apps}?startedTimeBegin=${since}`)).apps?.app ?? []) {
      const state = /FINISHED|FAILED|KILLED/.test(app.state) ? app.finalStatus : 'RUNNING';
      seen.set(app.id, { id: app.id, name: app.name, state, finishedAt: app.finishedTime || undefined });
    }
    return [...seen.values()];
  }

  /** The same user's, untagged, and older than any attempt that will name it. */
  async function startForeignApplication() {
    const work = [
      'warpbeam.drivers.Work',
      '--name',
      'foreign',
      '--maps',
      '1',
      '--map-seconds',
      '900',
      `/faults/${Date.now()}`,
    ];
    const client = spawn(join(sandbox, 'bin/hadoop'), ['jar', join(sandbox, 'drivers.jar'), ...work], {
      stdio: 'ignore',
    });
    for (; client.exitCode === null; await sleep(500)) {
      const foreign = (await applications()).find(({ name, state }) => name === 'foreign' && state === 'RUNNING');
      if (!foreign) continue;
      client.kill();
      await sleep(7000);
      return writeFileSync(join(home, 'foreign-ids'), foreign.id);
    }
    throw new Error('the sandbox does not run jobs');
  }
  await startForeignApplication();

  return {
    resourceManagerPort: Number(new URL(apps).port),
    jobHistoryPort: Number(new URL(jobHistory).port),
    confDir: join(sandbox, 'conf'),
    env: { FAULTS_HADOOP: sandbox },
    applications,
    async restart(server) {
      const before = await applications();
      if (server === 'resourceManager') writeFileSync(join(home, 'foreign-ids'), '');
      await run('scripts/sandbox', ['restart', server.toLowerCase()]);
      if (server === 'jobHistory') return;
      for (const application of before) {
        if (application.state !== 'RUNNING') continue;
        // An ApplicationMaster can finish its job before it learns of the restart.
        const { job } = await getJson(
          `${jobHistory}/ws/v1/history/mapreduce/jobs/${application.id.replace('application', 'job')}`,
        );
        Object.assign(application, {
          state: job?.state === 'SUCCEEDED' ? 'SUCCEEDED' : 'FAILED',
          finishedAt: job?.finishTime ?? Date.now(),
        });
      }
      await startForeignApplication();
    },
    async close() {
      for (const { id, name, state } of await applications()) {
        if (state !== 'RUNNING' || !/^foreign$|@warpbeam-/.test(name)) continue;
        const headers = { 'content-type': 'application/json' };
        await fetch(`${apps}/${id}/state?user.name=${userInfo().username}`, {
          method: 'PUT',
          headers,
          body: '{"state":"KILLED"}',
        });
      }
    },
  };
}
