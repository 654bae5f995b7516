import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { eventually } from '../support/cli.ts';
import { driver, hadoop, historyJob, sandbox, uniqueHdfsDirectory } from '../support/sandbox.ts';
import { site, work } from './site.ts';

test('drivers run as typed, and are judged by YARN as well as by their exit status', async () => {
  const awkward = [
    uniqueHdfsDirectory(),
    `two words 'single' "double" $(touch /tmp/no) \`id\` \\ *\nsecond line`,
    '',
    '010',
    'naïve',
  ];
  const { run, jobsOf, apps, directory } = site({
    plain: { run: ['hadoop', ...driver('Plain', ...awkward)], reduces: 'auto', env: { LC_ALL: 'C.UTF-8' } },
    tagged: work('tagged', '-Dmapreduce.job.tags=mine'),
    liar: ['hadoop', ...driver('ExitsZero', uniqueHdfsDirectory())],
    two: ['hadoop', ...driver('TwoJobs', uniqueHdfsDirectory())],
  });
  writeFileSync(join(directory, 'curve.csv'), 'tasks,seconds\n1,400\n2,220\n3,215\n');
  await run('signatures', 'import', 'curve.csv', '--job', 'night/plain');

  const result = await run('run', 'night.json', '--json');
  const { plain, tagged, liar, two } = jobsOf(result);
  expect([result.code, plain.state, tagged.state, two.state]).toEqual([1, 'succeeded', 'succeeded', 'succeeded']);
  expect(liar).toMatchObject({
    state: 'failed',
    exitCode: 0,
    detail: expect.stringMatching(/application_\S+ failed: .*fail/i),
  });
  expect(two.applications).toHaveLength(2);

  const printed = (await run('logs', 'plain', '--stream', 'stdout')).stdout.split('\n').slice(0, -1);
  expect(printed.map((line) => Buffer.from(line, 'base64').toString())).toEqual(awkward);
  expect(plain.reduces).toBeGreaterThan(1);
  expect((await historyJob(plain.applications[0])).reducesTotal).toBe(plain.reduces);
  const taggedApp = (await apps()).find(({ id }) => id === tagged.applications[0]);
  expect(taggedApp.applicationTags.split(',').sort()).toEqual(['mine', expect.stringMatching(/^warpbeam-/)]);
  expect(jobsOf(await run('plan', 'night.json', '--json')).tagged.basis).toContain('1 past run');
});

test('a wrong host key is refused, and nothing is queued', async () => {
  const { run, directory, apps } = site({ a: work('a') }, { launch: { ssh: { known_hosts: 'known_hosts' } } });
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', join(directory, 'other')]);
  const [host, port] = parse(readFileSync(sandbox.config, 'utf8')).launch.ssh.hosts[0].split(':');
  writeFileSync(join(directory, 'known_hosts'), `[${host}]:${port} ${readFileSync(join(directory, 'other.pub'))}`);
  expect(await run('run', 'night.json')).toMatchObject({ code: 1, stderr: expect.stringMatching(/host key/i) });
  expect([(await run('status')).stdout, await apps()]).toEqual([
    expect.stringContaining('Nothing has been queued'),
    [],
  ]);
});

test('kill -9 of the agent mid-batch, and a failover where there is a standby, give one application a job', async () => {
  const { start, run, apps, jobsOf } = site({
    first: work('first', '--map-seconds', '5'),
    beside: work('beside'),
    last: { run: work('last'), after: 'first' },
  });
  await run('submit', 'night.json');
  const agent = start('agent');
  await eventually(async () => (await apps()).length > 0, 'the first application');
  agent.child.kill('SIGKILL');
  await agent.done;
  const restarted = start('agent');
  if (sandbox.resourceManagers.length > 1) {
    await eventually(async () => (await apps()).some(({ state }) => state === 'RUNNING'), 'a running application');
    execFileSync(sandbox.script, ['failover']);
  }

  await eventually(() => restarted.output.stdout.includes('night/last succeeded'), 'the last job', 400_000);
  await eventually(async () => (await run('status')).stdout.includes('finished'), 'the end');
  expect(Object.values(jobsOf(await run('status', 'night', '--json'))).map(({ state }) => state)).toEqual(
    Array(3).fill('succeeded'),
  );
  expect((await apps()).map(({ name }) => name).sort()).toEqual(['beside', 'first', 'last']);
});

test("the drop-in runs a job in its caller's shell; cancel kills only that job's application", async () => {
  const { start, run, apps } = site({ long: work('long', '--map-seconds', '600') });
  const agent = start('agent');
  await run('submit', 'night.json');
  await eventually(() => agent.output.stdout.includes('released'), 'the launch');
  const output = uniqueHdfsDirectory();
  const dropIn = start('submit', '--wait', '--', sandbox.withTicket, sandbox.hadoop, ...driver('Plain', output));
  await eventually(async () => (await apps()).length === 2, 'both applications', 120_000);

  expect((await run('cancel', 'night')).code).toBe(0);
  expect((await apps()).find(({ name }) => name === 'long').state).toBe('KILLED');
  expect(await dropIn.done).toMatchObject({
    code: 0,
    stdout: `${btoa(output)}\n`,
    stderr: expect.stringContaining('completed successfully'),
  });
  expect((await hadoop(['fs', '-test', '-e', `${output}/_SUCCESS`])).code).toBe(0);
});

test('wait_for sees HDFS, and a retry moves aside what the failed attempt left there', async () => {
  const parent = uniqueHdfsDirectory();
  const makesOutputOnce = `hadoop fs -mkdir ${parent}/out && test -e tried || { touch tried; exit 1; }`;
  const { run, directory, jobsOf } = site({});
  const jobs = {
    flag: { shell: `hadoop fs -mkdir -p ${parent}/ready` },
    flaky: {
      shell: makesOutputOnce,
      cwd: directory,
      after: 'flag',
      wait_for: `${parent}/rea*`,
      output: `${parent}/out`,
      retries: 1,
      retry_delay: '1s',
    },
  };
  writeFileSync(join(directory, 'night.json'), JSON.stringify({ jobs }));
  expect(jobsOf(await run('run', 'night.json', '--json')).flaky).toMatchObject({ state: 'succeeded', attempts: 2 });
  const names = (await hadoop(['fs', '-ls', '-C', parent])).stdout.trim().replaceAll(`${parent}/`, '').split('\n');
  expect(names).toEqual([expect.stringMatching(/^_out\.failed-/), 'out', 'ready']);
});
