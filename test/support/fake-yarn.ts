import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { eventually, scratchDirectory, startWarpbeam, warpbeam } from './cli.ts';
import { startStandInYarn } from './stand-in-yarn.ts';

export async function fakeYarn() {
  const yarn = await startStandInYarn();
  onTestFinished(yarn.close);
  return yarn;
}

/** A directory with `files`, a config that launches the stand-in `hadoop` locally, and ways to drive the command in it. */
export async function fakeSite(files: Record<string, string> = {}, overrides = {}) {
  const yarn = await fakeYarn();
  const directory = scratchDirectory(files);
  const path = (name: string) => join(directory, name);
  mkdirSync(path('bin'), { recursive: true });
  copyFileSync(join(import.meta.dirname, 'fake-hadoop.sh'), path('bin/hadoop'));
  writeFileSync(path('bin/address'), yarn.url);
  writeFileSync(path('bin/starts'), '');
  const configure = ({ launch = {}, agent = {}, ...rest }) =>
    writeFileSync(
      path('warpbeam.yaml'),
      stringify({
        state_dir: path('state'),
        hadoop: { resource_managers: [yarn.url] },
        launch: { hadoop: path('bin/hadoop'), run_dir: path('runs'), ...launch },
        agent: { poll: '100ms', gather: '100ms', ...agent },
        web: { enabled: false },
        policies: [{ cwd: directory }],
        ...rest,
      }),
    );
  configure(overrides);

  const place = { cwd: directory, env: { WARPBEAM_CONFIG: path('warpbeam.yaml') } };
  const start = (...args: string[]) => {
    const started = startWarpbeam(args, place);
    onTestFinished(async () => void (started.child.kill('SIGKILL') && (await started.done)));
    return started;
  };
  const run = (...args: string[]) => warpbeam(args, place);
  const json = async (...args: string[]) => JSON.parse((await run('--json', ...args)).stdout);
  return {
    yarn,
    directory,
    place,
    path,
    configure,
    start,
    run,
    json,
    /** The names of the drivers that have started, by their own account. */
    starts: () => readFileSync(path('bin/starts'), 'utf8').split('\n').slice(0, -1),
    states: async (target: string) =>
      Object.fromEntries((await json('status', target)).jobs.map((job) => [job.name, job.state])),
    async startAgent() {
      const agent = start('agent');
      await eventually(() => agent.output.stdout.includes('agent started'), 'the agent to start');
      return agent;
    },
  };
}
