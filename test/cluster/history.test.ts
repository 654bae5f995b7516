import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { connectCluster } from '../../src/hadoop/cluster.ts';
import { isRunOf } from '../../src/profiling/identity.ts';
import { inputPathsOf, measureInputs } from '../../src/profiling/input-size.ts';
import { eventually, scratchDirectory } from '../support/cli.ts';
import { driver, hadoop, historyJob, sandbox, uniqueHdfsDirectory } from '../support/sandbox.ts';

test("a job run by hand is followed, profiled, and recognised under the next night's paths", async () => {
  const { resourceManager, jobHistory } = connectCluster(loadConfig(sandbox.config).hadoop, scratchDirectory());
  const [base, tag] = [uniqueHdfsDirectory(), randomUUID()];
  const night = (date: string) =>
    driver(
      'Work',
      `-Dmapreduce.job.tags=${tag}`,
      '--map-seconds',
      '3',
      '--input',
      `${base}/in-${date}`,
      `${base}/out/${date}`,
    );
  await hadoop(['fs', '-mkdir', '-p', base]);
  await hadoop(['fs', '-put', 'LICENSE', `${base}/in-2027-01-01`]);

  const exited = hadoop(night('2027-01-01'));
  const { id } = await eventually(
    async () => (await resourceManager.taggedApplications([tag]))[0],
    'the application',
    120_000,
  );
  await eventually(async () => (await resourceManager.taskCounts(id))?.maps.running, 'a running map', 120_000);
  expect((await resourceManager.capacity('default')).clusterMb).toBe(sandbox.containers * 512);
  expect((await exited).code).toBe(0);

  const run = await eventually(() => jobHistory!.pastRun(id.replace('application', 'job')), 'its history');
  expect(run).toMatchObject({ succeeded: true, tags: [tag], maps: { containerMb: 512 } });
  expect(run.maps.meanSeconds).toBeCloseTo((await historyJob(id)).avgMapTime / 1000, 1);

  const tomorrow = { kind: 'command' as const, words: ['hadoop', ...night('2027-01-02')] };
  expect(isRunOf(tomorrow, run)).toBe(true);
  expect(inputPathsOf(tomorrow, [], run)).toEqual([`${base}/in-2027-01-02`]);

  const paths = { missing: [`${base}/in-2027-01-02`], glob: [`${base}/in-*`], full: run.inputPaths };
  const sizes = await measureInputs((words) => hadoop(words.slice(1)), new Map(Object.entries(paths)));
  const { size } = statSync('LICENSE');
  expect(Object.fromEntries(sizes)).toEqual({ glob: size, full: size });
  expect(run.inputBytes).toBe(size);
});
