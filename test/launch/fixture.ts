import { existsSync, readFileSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { LaunchConfig } from '../../src/config/types.ts';
import { createLauncher } from '../../src/launch/launcher.ts';
import type { LaunchRequest } from '../../src/launch/types.ts';
import { eventually, scratchDirectory } from '../support/cli.ts';

export const newTag = () => `test-${randomUUID()}`;

/** A launcher on a scratch directory, which is also where its drivers run. They are killed when the test ends. */
export function launchFixture(settings: (home: string) => Partial<LaunchConfig> = () => ({}), files = {}) {
  const home = scratchDirectory(files);
  const config: LaunchConfig = { env: {}, runDir: join(home, 'runs'), maxRunning: 50, ...settings(home) };
  const launcher = createLauncher(config);
  const host = config.ssh ? `${config.ssh.hosts[0].host}:${config.ssh.hosts[0].port}` : 'local';
  const tags: string[] = [];
  onTestFinished(async () => {
    const reports = await launcher.inspect('local', tags);
    for (const [tag, { state }] of reports) if (state.kind === 'running') await launcher.stop('local', tag, 'KILL');
    launcher.close();
  });

  function request(step: string | string[], more: Partial<LaunchRequest> = {}): LaunchRequest {
    tags.push(more.tag ?? newTag());
    return {
      tag: tags.at(-1),
      step: typeof step === 'string' ? { kind: 'shell', script: step } : { kind: 'command', words: step },
      env: {},
      cwd: home,
      overlay: {},
      ...more,
    };
  }
  async function start(...call: Parameters<typeof request>) {
    const made = request(...call);
    await launcher.launch(host, made);
    return made.tag;
  }
  const report = async (tag: string) => (await launcher.inspect(host, [tag])).get(tag);
  const state = async (tag: string) => (await report(tag)).state;
  async function ended(tag: string) {
    await eventually(async () => (await state(tag)).kind !== 'running', `${tag} to end`);
    return state(tag);
  }
  const log = async (tag: string, stream = 'stdout') => (await launcher.readLog(host, tag, stream, 0)).bytes.toString();
  async function output(...call: Parameters<typeof request>) {
    const tag = await start(...call);
    await ended(tag);
    return log(tag);
  }
  const read = (name: string) => (existsSync(join(home, name)) ? readFileSync(join(home, name), 'utf8') : '');
  const written = (name: string) => eventually(() => read(name), `${name} to be written`);
  /** Another process's view: it remembers nothing. */
  function otherLauncher() {
    const other = createLauncher(config);
    onTestFinished(() => other.close());
    return other;
  }
  return {
    home,
    config,
    launcher,
    host,
    request,
    start,
    report,
    state,
    ended,
    log,
    output,
    read,
    written,
    otherLauncher,
  };
}
