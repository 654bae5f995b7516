import { once } from 'node:events';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { eventually, scratchDirectory, startWarpbeam, warpbeam } from './cli.ts';

const totalMB = 64 * 1024;

/** A ResourceManager whose applications only let time pass. It is for the agent's logic; test/cluster uses the real one. */
export async function fakeYarn() {
  const apps = [];
  const waiters = new Map();
  const control = { refusal: 0, startedOn: Date.now() };
  const end = (app, finalStatus) => {
    if (app.finishedTime) return;
    Object.assign(app, {
      finalStatus,
      state: finalStatus === 'KILLED' ? 'KILLED' : 'FINISHED',
      finishedTime: Date.now(),
    });
    if (finalStatus === 'FAILED') app.diagnostics = 'Task failed task_1_m_000000';
    waiters.get(app.id)?.end(finalStatus);
  };
  const submit = ({ name = '', tag = '', seconds = '600', result = 'SUCCEEDED', user = userInfo().username }) => {
    const id = `application_${control.startedOn}_${String(apps.length + 1).padStart(4, '0')}`;
    const app = {
      id,
      name,
      user,
      queue: 'default',
      applicationTags: tag,
      state: 'RUNNING',
      finalStatus: 'UNDEFINED',
      startedTime: Date.now(),
    };
    apps.push(app);
    setTimeout(() => end(app, result), Number(seconds) * 1000).unref();
    return app;
  };

  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const query = Object.fromEntries(searchParams);
    const app = apps.find(({ id }) => id === query.id || pathname.includes(id));
    if (pathname === '/stand-in/submit') return response.end(submit(query).id);
    if (pathname === '/stand-in/wait')
      return app.finishedTime ? response.end(app.finalStatus) : waiters.set(app.id, response);
    if (control.refusal) return response.writeHead(control.refusal).end();
    if (app && request.method === 'PUT') end(app, 'KILLED');
    const reply = {
      info: { clusterInfo: { startedOn: control.startedOn, haState: 'ACTIVE' } },
      metrics: { clusterMetrics: { totalMB, allocatedMB: 0, activeNodes: 1 } },
      nodes: { nodes: { node: [{ state: 'RUNNING', usedMemoryMB: 0, availMemoryMB: totalMB }] } },
      scheduler: { scheduler: { schedulerInfo: { type: 'fifoScheduler' } } },
      apps: { apps: { app: apps } },
      ...(app && { [`apps/${app.id}`]: { app }, [`apps/${app.id}/state`]: { state: app.state } }),
    }[pathname.replace('/ws/v1/cluster/', '')];
    response.writeHead(reply ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(reply ?? {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, apps, control, submit };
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
