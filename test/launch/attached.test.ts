import { buildSync } from 'esbuild';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { runAttached } from '../../src/launch/attached.ts';
import { projectRoot } from '../support/cli.ts';
import { launchFixture } from './fixture.ts';

const caller = buildSync({
  stdin: {
    contents: `import { runAttached } from './src/launch/attached.ts';
      process.exitCode = await runAttached(...JSON.parse(process.argv[1])).exited;`,
    resolveDir: projectRoot,
  },
  define: { 'import.meta.url': JSON.stringify(import.meta.url) },
  bundle: true,
  external: ['./ssh/connect.ts'],
  format: 'esm',
  platform: 'node',
  write: false,
}).outputFiles[0].text;

function call(edge, request, env = {}) {
  const args = ['--input-type=module', '-e', caller, JSON.stringify([edge.config, { ...request, cwd: undefined }])];
  return spawn(process.execPath, args, { cwd: edge.home, env: { PATH: process.env.PATH, ...env } });
}

test("has the caller's streams, environment and directory, and records its status", async () => {
  const edge = launchFixture(() => ({ env: { A: 'config' }, envFile: '/no/such', confDir: 'config' }), {
    'config/core-site.xml': 'config\n',
    'own/core-site.xml': 'own\n',
  });
  const script =
    'cat - "$HADOOP_CONF_DIR/core-site.xml"; grep -c overlaid "$HADOOP_CONF_DIR/mapred-site.xml"; echo $A $PWD $WARPBEAM_TAG >&2; exit 9';
  for (const [env, base] of [
    [{ HADOOP_CONF_DIR: 'own' }, 'own'],
    [{}, 'config'],
  ]) {
    const request = edge.request(['sh', '-c', script], { overlay: { key: 'overlaid' } });
    const child = call(edge, request, { A: 'caller', ...env });
    child.stdin.end('input\n');
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    expect([stdout, stderr, code]).toEqual([`input\n${base}\n1\n`, `caller ${edge.home} ${request.tag}\n`, 9]);
    expect(await edge.state(request.tag)).toEqual({ kind: 'exited', code: 9 });
  }
});

test('is stopped without its caller, and never runs again', async () => {
  const edge = launchFixture();
  const request = edge.request(['sh', '-c', 'echo started >> starts; exec env -i sleep 60']);
  const { exited } = runAttached(edge.config, request);
  await edge.written('starts');
  expect(await edge.state(request.tag)).toEqual({ kind: 'running' });
  await edge.launcher.stop('local', request.tag, 'TERM');
  expect([await exited, await edge.state(request.tag)]).toEqual([143, { kind: 'exited', code: 143 }]);
  await expect(runAttached(edge.config, request).exited).rejects.toThrow('already been started');
});

test('is running while it outlives a killed caller, and then gone', async () => {
  const edge = launchFixture();
  const request = edge.request(['sh', '-c', 'echo started > starts; sleep 60']);
  const child = call(edge, request);
  await edge.written('starts');
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(await edge.state(request.tag)).toEqual({ kind: 'running' });
  await edge.launcher.stop('local', request.tag, 'KILL');
  expect(await edge.ended(request.tag)).toEqual({ kind: 'gone' });
});
