import {
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { expect, test } from 'vitest';
import { eventually } from '../support/cli.ts';
import { fakeSite } from '../support/fake-yarn.ts';

const finished = (site, target) =>
  eventually(async () => (await site.json('status', target)).state === 'succeeded', `${target} to succeed`);
const logged = (agent, text) => eventually(() => agent.output.stdout.includes(text), text);

test('only one agent owns a store, and its files are private', async () => {
  const site = await fakeSite();
  await site.startAgent();
  expect(await site.run('agent')).toMatchObject({ code: 1, stderr: expect.stringContaining('already owns') });
  expect(
    ['state', 'state/warpbeam.db', 'state/agent.log'].map((name) => statSync(site.path(name)).mode & 0o077),
  ).toEqual([0, 0, 0]);
});

test('stopping the agent leaves jobs running, and the next one adopts them', async () => {
  const site = await fakeSite({
    'night.yaml': 'jobs: { a: hadoop jar x a seconds=4, b: { run: hadoop jar x b, after: a } }',
  });
  const agent = await site.startAgent();
  await site.run('submit', 'night.yaml');
  await eventually(() => site.yarn.apps.length, 'the first job');
  agent.child.kill('SIGTERM');
  expect((await agent.done).code).toBe(0);
  await site.startAgent();
  await finished(site, 'night');
  expect(site.starts()).toEqual(['a', 'b']);
});

test('the spool takes whole files, and sets a bad one aside with its reason', async () => {
  const site = await fakeSite();
  const spool = (name = '') => site.path(`state/spool/${name}`);
  mkdirSync(spool(), { recursive: true });
  const slow = openSync(spool('a-slow.yaml'), 'w');
  writeSync(slow, 'jobs:\n  one: hadoop jar x one\n');
  utimesSync(spool('a-slow.yaml'), 1, 1);
  writeFileSync(spool('bad.yaml'), 'jobs:\n  a: { run: hadoop jar x a, aftre: b }\n');
  await site.startAgent();

  await eventually(
    () =>
      !existsSync(spool('bad.yaml')) && existsSync(spool('rejected')) && readdirSync(spool('rejected')).length === 2,
    'the refusal',
  );
  expect(readFileSync(spool(`rejected/${readdirSync(spool('rejected'))[1]}`), 'utf8')).toMatch(/bad\.yaml:2: .*aftre/);
  expect(existsSync(spool('a-slow.yaml'))).toBe(true);
  writeSync(slow, '  two: hadoop jar x two\n');
  closeSync(slow);
  await finished(site, 'a-slow');
  expect(site.starts().sort()).toEqual(['one', 'two']);
});

test('pause and hold keep jobs back, and mark lets dependants go', async () => {
  const site = await fakeSite({
    'night.yaml': 'jobs: { a: hadoop jar x a fail, b: { run: hadoop jar x b, after: a }, c: hadoop jar x c }',
  });
  await site.run('pause');
  await site.run('submit', 'night.yaml');
  await logged(await site.startAgent(), 'planned 3 jobs');
  await site.run('hold', 'night/c');
  expect(site.starts()).toEqual([]);
  await site.run('resume');
  await eventually(async () => (await site.states('night')).b === 'blocked', 'the failure');
  await site.run('mark', 'a', 'succeeded');
  await eventually(async () => (await site.states('night')).b === 'succeeded', 'its dependant');
  expect(site.starts()).toEqual(['a', 'b']);
  await site.run('release', 'night');
  await finished(site, 'night');
});

test('SIGHUP takes a new schedule, and a bad edit keeps the old one', async () => {
  const site = await fakeSite({ 'batches/.keep': '' }, { batches: ['batches'] });
  const agent = await site.startAgent();
  writeFileSync(site.path('batches/often.yaml'), 'schedule: "*/2 * * * * *"\njobs: { a: hadoop jar x a }');
  agent.child.kill('SIGHUP');
  await logged(agent, 'reloaded');
  writeFileSync(site.path('batches/often.yaml'), 'jobs: [');
  agent.child.kill('SIGHUP');
  await logged(agent, 'the old config and batches stay in force');
  const before = site.starts().length;
  await eventually(() => site.starts().length >= before + 2, 'more slots');
  expect((await site.json('status')).obstacles).toEqual([expect.stringContaining('often.yaml')]);
});

test('a refusal of our credentials alerts, launches nothing, and ends by itself', async () => {
  const site = await fakeSite({ 'night.yaml': 'jobs: { a: hadoop jar x a }' });
  site.configure({ notify: [{ on: ['paused', 'finished'], command: ['sh', '-c', 'echo "$WARPBEAM_EVENT" >> told'] }] });
  site.yarn.control.refusal = 401;
  await site.startAgent();
  await site.run('submit', 'night.yaml');
  await eventually(() => existsSync(site.path('told')), 'the alert');
  expect(site.starts()).toEqual([]);
  site.yarn.control.refusal = 0;
  await eventually(() => readFileSync(site.path('told'), 'utf8').includes('finished'), 'the end');
  expect(readFileSync(site.path('told'), 'utf8')).toBe('paused\nfinished\n');
  expect(site.starts()).toEqual(['a']);
});

test('a restored backup starts paused, and does not repeat what ran after it was taken', async () => {
  const site = await fakeSite({ 'night.yaml': 'jobs: { a: hadoop jar x a, b: { run: hadoop jar x b, after: a } }' });
  await site.run('submit', 'night.yaml');
  await site.run('backup', 'copy.db');
  await site.run('run', 'night.yaml');
  rmSync(site.path('state'), { recursive: true });
  mkdirSync(site.path('state'));
  copyFileSync(site.path('copy.db'), site.path('state/warpbeam.db'));

  await site.startAgent();
  await finished(site, 'night');
  expect((await site.json('status')).obstacles).toEqual([expect.stringContaining('restored from a backup')]);
  expect(site.starts()).toEqual(['a', 'b']);
});

test("a backfill goes oldest first, yields to tonight's run, and leaves dates that have run", async () => {
  const site = await fakeSite({ 'night.yaml': 'jobs:\n  a: hadoop jar x {date}' });
  await site.run('run', 'night.yaml', '--date', '2026-03-02');
  await site.run('backfill', 'night.yaml', '--from', '2026-03-01', '--to', '2026-03-03');
  await site.run('submit', 'night.yaml', '--date', '2026-04-01');
  await site.startAgent();
  await eventually(() => site.starts().length === 4, 'every date');
  expect(site.starts()).toEqual(['2026-03-02', '2026-04-01', '2026-03-01', '2026-03-03']);
});

test('50 submits at once, into a store that does not exist yet, lose nothing', async () => {
  const site = await fakeSite();
  const names = Array.from({ length: 50 }, (_, index) => `job${index}`);
  const submits = await Promise.all(names.map((name) => site.run('submit', '--', 'hadoop', 'jar', 'x', name)));
  expect(submits.filter(({ code }) => code !== 0)).toEqual([]);
  await site.startAgent();
  await eventually(async () => (await site.json('status')).runs[0].counts.succeeded === 50, 'all of them', 100_000);
  expect(site.starts().sort()).toEqual(names.sort());
});
