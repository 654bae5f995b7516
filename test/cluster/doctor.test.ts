import { expect, test } from 'vitest';
import { scratchDirectory, warpbeam } from '../support/cli.ts';
import { sandboxConfig } from '../support/sandbox.ts';

async function doctor(overrides = {}) {
  const { code, stdout } = await warpbeam(['doctor', '--json', '--config', sandboxConfig(overrides).config]);
  const checks = JSON.parse(stdout).checks.map(({ check, status }) => [check.replace(/^\S+:\d+ /, ''), status]);
  return { code, ...Object.fromEntries(checks) };
}

test('finds the sandbox healthy, with the overlay reaching real Hadoop through real sshd', async () => {
  const checks = [
    'state directory',
    'launch',
    'hadoop',
    'framework',
    'overlay',
    'HDFS',
    'ResourceManager',
    'queue',
    'JobHistory',
  ];
  expect(await doctor()).toEqual({ code: 0, ...Object.fromEntries(checks.map((check) => [check, 'ok'])) });
});

test('catches a configuration directory that would run jobs locally, and a final reducer count', async () => {
  const final = '<property><name>mapreduce.job.reduces</name><value>2</value><final>true</final></property>';
  const conf = scratchDirectory({ 'mapred-site.xml': `<configuration>${final}</configuration>` });
  expect(await doctor({ launch: { conf_dir: conf } })).toMatchObject({
    code: 1,
    framework: 'failed',
    overlay: 'warning',
  });
});
