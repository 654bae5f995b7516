import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDirectory, warpbeam } from '../support/cli.ts';
import { listen, recorded } from '../support/hadoop-rest.ts';
import { pageOf, recordedJobPages } from '../support/recorded-history.ts';

/** One server plays both daemons, from their recorded replies. */
async function recordedCluster(user = recorded('jhs-job').job.user) {
  const pages = recordedJobPages('test/fixtures/hadoop-3.4.2');
  const state = { methods: new Set(), historyIsDown: false };
  const server = createServer(({ url = '', method }, response) => {
    state.methods.add(method);
    const part = /cluster\/(\w+)/.exec(url)?.[1];
    if (url.startsWith('/conf') || (!part && state.historyIsDown)) return response.writeHead(503).end();
    const { jobId, page } = pageOf(url);
    const name = part ? `rm-${part.replace('scheduler', 'scheduler-capacity')}` : 'jhs-jobs-one';
    response.end(JSON.stringify(jobId ? pages[page] : recorded(name)));
  });
  const url = `http://127.0.0.1:${await listen(server)}`;
  const config = `state_dir: state\nhadoop:\n  resource_managers: ${url}\n  job_history: ${url}\n  user: ${user}\n`;
  const file = join(scratchDirectory({ 'warpbeam.yaml': config }), 'warpbeam.yaml');
  return {
    state,
    analyze: (...args: string[]) => warpbeam(['analyze', '--config', file, ...args], { env: { HADOOP_CONF_DIR: '' } }),
  };
}

test('prints the night with its estimates marked, changes nothing, and goes on when JobHistory is down', async () => {
  const { state, analyze } = await recordedCluster();
  const { code, stdout } = await analyze();
  expect(code).toBe(0);
  expect(stdout).toMatch(/TOOK +MODEL\* .*\* Simulated/s);
  expect([...state.methods]).toEqual(['GET']);

  state.historyIsDown = true;
  const again = await analyze('--json');
  const { submitTime, finishTime } = recorded('jhs-job').job;
  expect(JSON.parse(again.stdout).nights).toMatchObject([
    { jobs: 1, actual: { makespanSeconds: (finishTime - submitTime) / 1000 } },
  ]);
  expect(again.stderr).toContain('only the runs stored earlier');
});

test('a user with no jobs is told what to check', async () => {
  const { analyze } = await recordedCluster('nobody');
  expect((await analyze()).stdout).toMatch(/no finished jobs of nobody.*hadoop.user/);
});

test('a bad option is named', async () => {
  expect(await warpbeam(['analyze', '--nights', '0'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--nights'),
  });
});
