import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { warpbeam } from '../support/cli.ts';
import { driver, hadoop, historyJob, sandbox, sandboxConfig, uniqueHdfsDirectory } from '../support/sandbox.ts';

test('a signature changes neither wordmean nor a driver that sets its own count', async () => {
  const hdfs = uniqueHdfsDirectory();
  const wordmean = (output) => ['jar', sandbox.examplesJar, 'wordmean', `${hdfs}/text`, `${hdfs}/${output}`];
  const stubborn = driver('Work', '--maps', '1', '--map-seconds', '0', '--reduces', '1', `${hdfs}/stubborn`);
  const jobs = {
    mean: { run: ['hadoop', ...wordmean('ours')] },
    stubborn: { run: ['hadoop', ...stubborn], reduces: 'auto' },
  };
  const curves = ['mean', 'stubborn'].map((job) => `night/${job},1,300\nnight/${job},3,110\n`);
  const { directory, config } = sandboxConfig(
    { web: { enabled: false } },
    {
      'night.yaml': stringify({ jobs }),
      'samples.csv': `job,tasks,seconds\n${curves.join('')}`,
      text: 'a warp beam holds the yarn in order\n',
    },
  );
  const run = async (...args) => (await warpbeam([...args, '--config', config], { cwd: directory })).stdout;
  await Promise.all([
    hadoop(['fs', '-mkdir', '-p', hdfs]).then(() => hadoop(['fs', '-put', join(directory, 'text'), `${hdfs}/text`])),
    run('signatures', 'import', 'samples.csv'),
  ]);

  const [byHand, night] = await Promise.all([hadoop(wordmean('theirs')), run('run', 'night.yaml', '--json')]);
  const lines = Object.fromEntries(JSON.parse(night).jobs.map((job) => [job.name, job]));
  expect(byHand.stdout).toContain('The mean is: 3.5');
  expect(await run('logs', 'night/mean')).toContain('The mean is: 3.5');
  expect((await historyJob(lines.mean.applications[0])).reducesTotal).toBe(1);

  expect(lines.stubborn).toMatchObject({ state: 'succeeded', reduces: 3 });
  expect(lines.stubborn.detail).toContain('its driver used 1, so it is left alone');
  const planned = JSON.parse(await run('plan', 'night.yaml', '--json')).jobs;
  expect(Object.fromEntries(planned.map((job) => [job.name, job.reducesReason]))).toEqual({
    stubborn: expect.stringContaining('its driver sets its own count'),
    mean: expect.stringContaining('not released for tuning'),
  });
});
