import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually } from '../support/cli.ts';
import { fakeSite } from '../support/fake-yarn.ts';

const siteWith = (args) =>
  fakeSite({
    'night.yaml': `jobs:\n  sort:\n    run: hadoop jar a.jar sort --out=dw/real ${args}\n    output: dw/real`,
  });
const calibrate = ['calibrate', 'night.yaml/sort', '--counts', '2,4'];
const leftovers = (site) => readdirSync(site.directory).filter((name) => /^(dw|warpbeam-calibrate)/.test(name));

test('it runs nothing unconfirmed, resumes without repeating a trial, and leaves no output', async () => {
  const site = await siteWith('seconds=1');
  expect(await site.run(...calibrate)).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  expect(site.starts()).toEqual([]);

  const first = site.start(...calibrate, '--yes');
  await eventually(() => leftovers(site).length > 0, 'the first trial');
  first.child.kill('SIGKILL');
  await first.done;
  const { code, stdout, stderr } = await site.run(...calibrate);
  expect(stderr).toMatch(/Resuming[^]*trial 2 of 2: 2 reduces took 1/);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Saved as the signature of night/sort')]);
  expect([site.starts().length, leftovers(site)]).toEqual([2, []]);
  expect((await site.json('signatures', 'export')).samples.map((sample) => sample.tasks)).toEqual([4, 2]);
});

test('a failed trial saves nothing, and its output is still removed', async () => {
  const site = await siteWith('fail');
  const { code, stdout } = await site.run(...calibrate, '--yes');
  expect([code, stdout]).toEqual([1, expect.stringMatching(/warpbeam logs 1\/1-with-4-reduces\nNo signature/)]);
  expect([site.starts().length, leftovers(site)]).toEqual([1, []]);
});
