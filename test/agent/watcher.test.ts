import { expect, test } from 'vitest';
import { Problems } from '../../src/agent/problems.ts';
import { Watcher } from '../../src/agent/watcher.ts';
import { applicationsOf, beginAttempt } from '../../src/store/attempts.ts';
import { getJob, jobsOfRun } from '../../src/store/jobs.ts';
import { enqueue, scratchStore } from '../support/store.ts';

function watchedJob() {
  const db = scratchStore();
  const [job] = jobsOfRun(db, enqueue(db, { jobs: { a: 'hadoop jar a.jar' } }).id);
  const { tag } = beginAttempt(db, job, { host: 'local', properties: {} });
  const application = (id, state) => ({ id, state, tags: [tag], diagnostics: '' });
  const world = { looks: 0, applications: [application('application_1_1', 'running')], driver: { kind: 'running' } };
  const resourceManager = {
    taggedApplications: async () => (world.looks++, world.applications),
    taskCounts: async () => undefined,
  };
  const inspect = async () =>
    new Map([[tag, { state: world.driver, submittedIds: world.applications.map(({ id }) => id) }]]);
  const log = { info() {}, warn() {} };
  const context = { db, log, cluster: { resourceManager }, launcher: { inspect }, problems: new Problems(db, log) };
  return { db, job, tag, world, application, watcher: new Watcher(context, () => false) };
}

test('while a job just runs, YARN is asked on every fourth poll', async () => {
  const { world, watcher } = watchedJob();
  for (let poll = 0; poll < 8; poll++) await watcher.poll();
  expect(world.looks).toBe(2);
});

test("a driver's next application, and its end, are seen on the very next poll", async () => {
  const { db, job, tag, world, application, watcher } = watchedJob();
  await watcher.poll();
  world.applications = [application('application_1_1', 'succeeded'), application('application_1_2', 'running')];
  await watcher.poll();
  expect(applicationsOf(db, tag).map(({ state }) => state)).toEqual(['succeeded', 'running']);

  world.applications = world.applications.map((each) => ({ ...each, state: 'succeeded' }));
  world.driver = { kind: 'exited', code: 0 };
  await watcher.poll();
  expect(getJob(db, job.id).state).toBe('succeeded');
});
