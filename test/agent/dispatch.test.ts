import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openStore } from '../../src/store/database.ts';
import { eventually } from '../support/cli.ts';
import { fakeSite } from '../support/fake-yarn.ts';

const files = {
  'old.yaml': 'jobs: { a: { run: hadoop jar x old, weight: 0.01 } }',
  'new.yaml': 'jobs: { a: { run: hadoop jar x new, weight: 100 } }',
};

test.each([
  ['1h', ['new', 'old']],
  ['1s', ['old', 'new']],
])('a later arrival is planned with what waits, and with max_wait %s the order is %j', async (maxWait, order) => {
  const site = await fakeSite(files, { agent: { max_wait: maxWait }, launch: { max_running: 1 } });
  await site.run('pause');
  await site.run('submit', 'old.yaml');
  const agent = await site.startAgent();
  await eventually(() => agent.output.stdout.includes('planned 1 job'), 'the first plan');
  const plannedAt = Date.now();
  await site.run('submit', 'new.yaml');
  await eventually(
    () => agent.output.stdout.includes('planned 2 jobs') && Date.now() > plannedAt + 1000,
    'the second plan',
  );
  expect((await site.run('explain', 'new/a')).stdout).toMatch(/Place 1 of 2: auto .*its weight is 100/);
  await site.run('resume');
  await eventually(() => site.starts().length === 2, 'both jobs');
  expect(site.starts()).toEqual(order);
});

test('retention removes old run directories, and later the runs, but nothing unfinished', async () => {
  const site = await fakeSite(files);
  await site.run('run', 'old.yaml');
  await site.run('submit', 'new.yaml');
  await site.run('hold', 'new');
  const db = openStore(site.path('state'));
  const directory = site.path(`runs/${readdirSync(site.path('runs')).find((name) => name.startsWith('warpbeam-'))}`);
  const pruneAfter = async (days, isDone) => {
    for (const table of ['runs', 'attempts'])
      db.exec(`UPDATE ${table} SET finishedAt = finishedAt - ${days} * 86400000`);
    const agent = await site.startAgent();
    await eventually(isDone, 'pruning');
    agent.child.kill();
    await agent.done;
  };
  const batches = () => db.prepare('SELECT batch FROM runs ORDER BY id').pluck().all();

  await pruneAfter(31, () => !existsSync(directory));
  expect([batches(), (await site.run('logs', 'old')).stderr]).toEqual([
    ['old', 'new'],
    expect.stringContaining('retention.logs'),
  ]);
  await pruneAfter(400, () => batches().length === 1);
  expect(batches()).toEqual(['new']);
  db.close();
});
