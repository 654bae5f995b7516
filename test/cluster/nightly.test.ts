import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, startWarpbeam, warpbeam } from '../support/cli.ts';
import { applications, hadoop, sandbox, sandboxConfig, uniqueHdfsDirectory } from '../support/sandbox.ts';

test('a script, imported and scheduled, gives what bash gives, ends sooner once loosened, and survives a failure', async () => {
  const root = uniqueHdfsDirectory();
  const script = `#!/bin/bash
set -e
OUT=${root}/dw/$(date -u -d yesterday +%Y%m%d)
work() {
  local name=$1; shift
  hadoop jar ${sandbox.driversJar} warpbeam.drivers.Work -D mapreduce.job.name=$name --reduces 0 "$@" $OUT/$name
}

hadoop fs -rm -r -f $OUT
work clicks --keys 010 --fail-if ${root}/broken
hadoop jar ${sandbox.examplesJar} wordcount \\
  $OUT/clicks $OUT/counts
for size in 3 5; do
  work lookup-$size --keys $size
done
`;
  const { directory, config } = sandboxConfig(
    { batches: ['nightly.yaml'], web: { enabled: false } },
    { 'nightly.sh': script },
  );
  const file = join(directory, 'nightly.yaml');
  const cli = (...args: string[]) => warpbeam([...args, '--config', config], { cwd: directory });
  const json = async (...args: string[]) => JSON.parse((await cli(...args, '--json')).stdout);
  const edit = (change: (text: string) => string) => writeFileSync(file, change(readFileSync(file, 'utf8')));
  const outputs = async () =>
    (await hadoop(['fs', '-cat', `${root}/dw/*/{clicks,counts,lookup-3,lookup-5}/part-*`])).stdout;

  /** What the ResourceManager saw while `action` ran. */
  async function night(action: () => Promise<unknown>) {
    const startedAt = Date.now();
    await action();
    const apps = await applications({ startedTimeBegin: String(startedAt) });
    const overlaps = apps.filter((app, index) => index > 0 && app.startedTime < apps[index - 1].finishedTime).length;
    return {
      results: apps.map((app) => `${app.name} ${app.finalStatus}`).sort(),
      app: (name: string) => apps.find((app) => app.name === name),
      overlaps,
      seconds: (Math.max(...apps.map((app) => app.finishedTime)) - apps[0]?.startedTime) / 1000,
    };
  }
  const allSucceed = ['clicks', 'lookup-3', 'lookup-5', 'word count'].map((name) => `${name} SUCCEEDED`);

  const env = { ...process.env, PATH: `${sandbox.binDir}:${process.env.PATH}`, HADOOP_CONF_DIR: sandbox.confDir };
  const underBash = await night(() =>
    promisify(execFile)(sandbox.withTicket, ['bash', join(directory, 'nightly.sh')], { env }),
  );
  const expected = await outputs();
  expect(underBash.results).toEqual(allSucceed);
  expect(expected.trim().split('\n').length).toBeGreaterThan(18);

  writeFileSync(file, (await cli('import', 'nightly.sh')).stdout);
  const agent = startWarpbeam(['agent', '--config', config]);
  onTestFinished(async () => {
    agent.child.kill();
    await agent.done;
  });
  await eventually(() => agent.output.stdout.includes('agent started'), 'the agent');

  async function bySchedule(run: number) {
    const at = new Date(Date.now() + 3000);
    const cron = `${at.getUTCSeconds()} ${at.getUTCMinutes()} ${at.getUTCHours()} * * *`;
    edit((text) => `schedule: ${cron}\n${text.replace(/^schedule: .*\n/, '')}`);
    agent.child.kill('SIGHUP');
    await eventually(() => agent.output.stdout.match(/queued nightly for its/g)?.length === run, `slot ${run}`);
    // `run` attaches to the run that the slot has started.
    const summary = await json('run', 'nightly');
    expect(summary.run).toBe(run);
    return summary;
  }

  const asImported = await night(async () => expect(await bySchedule(1)).toMatchObject({ state: 'succeeded' }));
  expect(asImported).toMatchObject({ results: allSucceed, overlaps: 0 });
  expect(await outputs()).toBe(expected);

  const { suggestions } = await json('plan', 'nightly', '--suggest');
  expect(suggestions.map(({ job, after }) => `${job} after ${after}`)).toEqual([
    'lookup-3 after wordcount',
    'lookup-5 after lookup-3',
  ]);
  for (const { savedSeconds } of suggestions) expect(savedSeconds).toBeGreaterThan(0);
  expect((await cli('plan', 'nightly', '--suggest', '--apply', 'all')).code).toBe(0);

  const loosened = await night(async () => expect(await bySchedule(2)).toMatchObject({ state: 'succeeded' }));
  expect(loosened.results).toEqual(allSucceed);
  expect(loosened.overlaps).toBeGreaterThan(0);
  expect(loosened.app('word count').startedTime).toBeGreaterThan(loosened.app('clicks').finishedTime);
  expect(await outputs()).toBe(expected);
  console.log(
    `First job's start to last job's end: bash ${underBash.seconds} s, as imported ${asImported.seconds} s, loosened ${loosened.seconds} s`,
  );

  // A failed job leaves its directory behind. Once declared, that is moved aside before the next attempt.
  edit((text) => text.replace(/^ {4}run: .* (\S+\/clicks)$/m, '$&\n    output: $1'));
  await hadoop(['fs', '-touchz', `${root}/broken`]);
  const broken = await night(async () =>
    expect(await bySchedule(3)).toMatchObject({ state: 'failed', counts: { failed: 1, blocked: 1 } }),
  );
  expect(broken.results).toEqual(['clicks FAILED', 'lookup-3 SUCCEEDED', 'lookup-5 SUCCEEDED']);

  await hadoop(['fs', '-rm', `${root}/broken`]);
  const mended = await night(async () =>
    expect(await json('rerun', '3', '--failed', '--wait')).toMatchObject({ state: 'succeeded' }),
  );
  expect(mended.results).toEqual(['clicks SUCCEEDED', 'word count SUCCEEDED']);
  expect(await outputs()).toBe(expected);
});
