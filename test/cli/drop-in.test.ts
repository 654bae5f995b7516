import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { eventually, warpbeam } from '../support/cli.ts';
import { fakeSite } from '../support/fake-yarn.ts';

const dropIn = (...words) => ['submit', '--wait', '--', ...words];

test('with no agent it says so, and submits nothing', async () => {
  const site = await fakeSite();
  expect(await site.run(...dropIn('hadoop', 'jar', 'x', 'a'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no agent is running'),
  });
  expect((await site.json('status')).runs).toEqual([]);
});

test("the command gets its caller's input, output, directory and environment, and gives its status", async () => {
  const site = await fakeSite({ 'sub/.keep': '' });
  await site.startAgent();
  const script = 'cat; echo "$PWD $ANYTHING {date} $1"; echo aside >&2; exit 7';
  const env = { ...site.place.env, ANYTHING: 'at all' };
  const result = await warpbeam(dropIn('sh', '-c', script, '-', '--json'), {
    cwd: site.path('sub'),
    env,
    input: 'piped\n',
  });
  expect(result).toEqual({ code: 7, stdout: `piped\n${site.path('sub')} at all {date} --json\n`, stderr: 'aside\n' });
});

test('a driver that exits 0 after its job failed keeps its status, and is reported', async () => {
  const site = await fakeSite();
  await site.startAgent();
  const result = await site.run(...dropIn('hadoop', 'jar', 'x', 'a', 'fail', 'exit=0'));
  expect(result).toMatchObject({ code: 0, stderr: expect.stringMatching(/warpbeam: .* failed: the driver exited 0/) });
  expect((await site.json('status')).runs[0].counts).toEqual({ failed: 1 });
});

test('Ctrl-C kills the application', async () => {
  const site = await fakeSite();
  await site.startAgent();
  const command = site.start(...dropIn('hadoop', 'jar', 'x', 'a', 'seconds=600'));
  await eventually(() => site.yarn.apps.length, 'its application');
  command.child.kill('SIGINT');
  expect((await command.done).code).toBe(130);
  expect(site.yarn.apps[0].state).toBe('KILLED');
});

test('the shim queues `jar`, and passes on other subcommands and calls from inside a job', async () => {
  const site = await fakeSite();
  await site.startAgent();
  const shims = (await site.run('shim')).stdout.trim();
  const script = 'hadoop version; hadoop jar x queued; WARPBEAM_TAG=outer hadoop jar x nested';
  const env = { PATH: `${shims}:${site.path('bin')}:${process.env.PATH}` };
  expect((await promisify(execFile)('bash', ['-ec', script], { env })).stdout).toBe('stand-in hadoop version\n');
  expect(site.starts()).toEqual(['queued', 'nested']);
  expect((await site.json('status')).runs[0].counts).toEqual({ succeeded: 1 });
  expect((await site.run('shim', site.path('bin'))).stderr).toContain('already has a hadoop command');
});
