import { expect, test } from 'vitest';
import { projectRoot, scratchDirectory, warpbeam } from '../support/cli.ts';

test('the shipped samples pass', async () => {
  const { code, stdout } = await warpbeam(['check', '--config', 'config/warpbeam.yaml', 'config/batches'], {
    cwd: projectRoot,
  });
  expect(stdout).toMatch(/batch nightly, 4 jobs, next at \S+ 02:30 Europe\/Berlin/);
  expect(stdout).toContain('applies only once the config lists it');
  expect(code).toBe(0);
});

test('every bad batch is reported, and no secret is shown', async () => {
  const cwd = scratchDirectory({
    'warpbeam.yaml': 'batches: b',
    'b/bad.yaml': 'jobs:\n  a: x | y',
    'b/good.yaml': 'jobs:\n  a: {run: x --password hunter2, env: {TOKEN: hunter3}}',
    'b/worse.yaml': 'job:\n  a: x',
  });
  const { code, stdout, stderr } = await warpbeam(['check', '--json'], { cwd });
  expect(code).toBe(2);
  expect(stderr).toMatch(/bad.yaml:2: .*\n.*worse.yaml:1: unknown key "job"/);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    batches: [{ name: 'good', jobs: [{ command: 'x --password ***' }] }],
  });
  expect(stdout).not.toContain('hunter');
});
