import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openStore } from '../../src/store/database.ts';
import { setSetting } from '../../src/store/settings.ts';
import { scratchDirectory, warpbeam } from '../support/cli.ts';

function site() {
  const cwd = scratchDirectory({
    'warpbeam.yaml': 'state_dir: state',
    'one.csv': 'tasks,seconds\n31,1773\n158,969\n',
    'many.csv':
      'Job;Input size;Reducers;Seconds\n=a/b, "c";10 GB;1;210,5\n=a/b, "c";10 GB;16;23\nn/j;1TB;4;900\nn/j;2TB;8;800',
  });
  const run = (...args) => warpbeam([...args, '--config', 'warpbeam.yaml'], { cwd });
  return { cwd, run, json: async (...args) => JSON.parse((await run(...args, '--json')).stdout) };
}

test('fit follows its rule, and never mixes jobs or sizes', async () => {
  const { run, json } = site();
  expect(await json('fit', 'one.csv')).toMatchObject({ tradeOffPoints: [24, 27, 31], recommended: 31 });
  expect((await run('fit', 'one.csv', '--rule', 'fast')).stdout).toMatch(/Recommended: 158 tasks[^]*1\.123[^]*3\.028/);
  expect(await run('fit', 'many.csv')).toMatchObject({ code: 2, stderr: expect.stringContaining('--job') });
  expect((await run('fit', 'many.csv', '--job', 'n/j')).stderr).toContain('--input-size');
  expect((await json('fit', 'many.csv', '--job', 'n/j', '--input-size', '1.9TB')).recommended).toBe(8);
});

test('an export is safe in a spreadsheet, and imports as it was', async () => {
  const { cwd, run, json } = site();
  await run('signatures', 'import', 'many.csv');
  const before = await json('signatures', 'export');
  expect(before.samples[0]).toMatchObject({ job: '=a/b, "c"', tasks: 1, seconds: 210.5, inputBytes: 1e10 });
  const { stdout } = await run('signatures', 'export');
  expect(stdout).toContain(`\n"'=a/b, ""c""",1,210.5,`);
  writeFileSync(join(cwd, 'out.csv'), stdout);
  await run('signatures', 'forget', '=a/b, "c"');
  expect((await json('signatures', 'list')).signatures.map((each) => each.job)).toEqual(['n/j', 'n/j']);
  await run('signatures', 'import', 'out.csv');
  expect(await json('signatures', 'export')).toEqual(before);
});

test('a signature needs a job, and is shown as stale once the cluster has grown', async () => {
  const { cwd, run } = site();
  const db = openStore(join(cwd, 'state'));
  setSetting(db, 'clusterMb', 10_000);
  expect((await run('signatures', 'import', 'one.csv')).stderr).toContain('one.csv:2: this row names no job');
  expect((await run('signatures', 'import', 'one.csv', '--job', 'sort')).stderr).toContain('BATCH/JOB');
  expect((await run('signatures', 'import', 'one.csv', '--job', 'night/sort')).stdout).toMatch(/31 +158 +fresh/);
  setSetting(db, 'clusterMb', 20_000);
  expect((await run('signatures', 'show', 'night/sort')).stdout).toContain('stale: the cluster has changed size');
  expect((await run('signatures', 'forget', 'night/srot')).stderr).toContain('did you mean "night/sort"');
});
