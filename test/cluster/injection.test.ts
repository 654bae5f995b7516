import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { injectProperties } from '../../src/batch/hadoop-command.ts';
import { loadConfig } from '../../src/config/load.ts';
import { createLauncher } from '../../src/launch/launcher.ts';
import { eventually } from '../support/cli.ts';
import {
  applications,
  driver,
  historyJob,
  historySetting,
  sandbox,
  sandboxConfig,
  uniqueHdfsDirectory,
} from '../support/sandbox.ts';

test('Hadoop applies our tag, count and heartbeat to commands that bring options of their own', async () => {
  const launcher = createLauncher(loadConfig(sandboxConfig().config).launch);
  onTestFinished(() => launcher.close());
  const host = await launcher.chooseHost();

  async function run(words: string[], inject: 'overlay' | 'args') {
    const tag = `wb-${randomUUID()}`;
    const properties = { 'mapreduce.job.tags': tag, 'mapreduce.job.reduces': '2' };
    await launcher.launch(host, { tag, env: {}, ...injectProperties({ kind: 'command', words }, properties, inject) });
    const state = async () => (await launcher.inspect(host, [tag])).get(tag)?.state;
    await eventually(async () => (await state())?.kind === 'exited', 'the driver', 200_000);
    expect(await state()).toEqual({ kind: 'exited', code: 0 });
    const [application] = await applications({ applicationTags: tag });
    return {
      tags: application.applicationTags.split(','),
      reducers: (await historyJob(application.id)).reducesTotal,
      heartbeat: await historySetting(application.id, 'yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms'),
    };
  }

  const work = (...options: string[]) => driver('Work', ...options, '--maps', '1', uniqueHdfsDirectory());
  const results = await Promise.all([
    run(['hadoop', '--config', sandbox.confDir, ...work('-D', 'mapreduce.job.tags=mine')], 'overlay'),
    run(['hadoop', ...work('-Dmapred.reduce.tasks=1')], 'args'),
  ]);
  expect(results).toMatchObject([
    { tags: expect.arrayContaining(['mine']), reducers: 2, heartbeat: '500' },
    { reducers: 2, heartbeat: '1000' },
  ]);
});
