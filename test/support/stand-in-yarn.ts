import { once } from 'node:events';
import { createServer } from 'node:http';
import { userInfo } from 'node:os';

const totalMB = 64 * 1024;

/** With two Date headers, as Hadoop sends. */
const answer = (response, reply?) =>
  response
    .writeHead(reply ? 200 : 404, { 'content-type': 'application/json', date: Array(2).fill(new Date().toUTCString()) })
    .end(JSON.stringify(reply ?? {}));

/** A ResourceManager whose applications only let time pass. It is for the agent's logic; test/cluster uses the real one. */
export async function startStandInYarn() {
  const apps = [];
  const waiters = new Map();
  // Its Date header has whole seconds, so a start in the second of a launch would pass for a restart after it.
  const control = { refusal: 0, startedOn: Date.now() - 60_000 };
  const end = (app, finalStatus, ranItsCourse = false) => {
    if (app.finishedTime) return;
    Object.assign(app, {
      finalStatus,
      ranItsCourse,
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
    setTimeout(() => end(app, result, true), Number(seconds) * 1000).unref();
    return app;
  };

  /** As a JobHistory server, it knows only how the jobs ended that ran their course. */
  function historyPage(pathname) {
    if (pathname.endsWith('/jobs')) return { jobs: {} };
    const id = pathname.split('/').at(-1);
    const app = apps.find((each) => each.id === id.replace('job', 'application') && each.ranItsCourse);
    return app && { job: { id, user: app.user, state: app.finalStatus, finishTime: app.finishedTime } };
  }

  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const query = Object.fromEntries(searchParams);
    const app = apps.find(({ id }) => id === query.id || pathname.includes(id));
    if (pathname === '/stand-in/submit') return response.end(submit(query).id);
    if (pathname === '/stand-in/wait')
      return app.finishedTime ? response.end(app.finalStatus) : waiters.set(app.id, response);
    if (pathname.startsWith('/ws/v1/history')) return answer(response, historyPage(pathname));
    if (control.refusal) return response.writeHead(control.refusal).end();
    if (app?.forgotten) return answer(response);
    const tags = query.applicationTags?.split(',');
    const listed = apps.filter(
      (each) => !each.forgotten && (tags?.some((tag) => each.applicationTags.includes(tag)) ?? true),
    );
    if (app && request.method === 'PUT') end(app, 'KILLED');
    const reply = {
      info: { clusterInfo: { startedOn: control.startedOn, haState: 'ACTIVE' } },
      metrics: { clusterMetrics: { totalMB, allocatedMB: 0, activeNodes: 1 } },
      nodes: { nodes: { node: [{ state: 'RUNNING', usedMemoryMB: 0, availMemoryMB: totalMB }] } },
      scheduler: { scheduler: { schedulerInfo: { type: 'fifoScheduler' } } },
      apps: { apps: { app: listed } },
      ...(app && { [`apps/${app.id}`]: { app }, [`apps/${app.id}/state`]: { state: app.state } }),
    }[pathname.replace('/ws/v1/cluster/', '')];
    answer(response, reply);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, apps, control, submit, end, close };
}
