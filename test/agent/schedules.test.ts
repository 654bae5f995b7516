import { expect, onTestFinished, test, vi } from 'vitest';
import { raiseAlerts } from '../../src/agent/alerts.ts';
import { Scheduler } from '../../src/agent/schedules.ts';
import { eventsDue } from '../../src/store/events.ts';
import { jobsOfRun, moveJob } from '../../src/store/jobs.ts';
import { selectRuns } from '../../src/store/runs.ts';
import { batchOf, enqueue, scratchStore } from '../support/store.ts';

function scheduled(schedule: object = {}, job: object = {}) {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const db = scratchStore();
  const context = { db, config: { policies: [], agent: { startGraceSeconds: 900 } }, log: { info() {}, warn() {} } };
  /** An agent that is up over a span of UTC times, and is restarted every ten minutes. */
  const up = (from: string, to = from, cron = '30 2 * * *') => {
    const batch = batchOf({
      timezone: 'Europe/Berlin',
      schedule: { cron, ...schedule },
      jobs: { a: { run: 'true', ...job } },
    });
    for (let now = Date.parse(`${from}Z`); now <= Date.parse(`${to}Z`); now += 600_000) {
      vi.setSystemTime(now);
      new Scheduler(context, [batch]).tick(now);
      raiseAlerts(context);
    }
  };
  const runs = () => selectRuns(db, 'ORDER BY id');
  return {
    db,
    up,
    started: () => runs().map(({ date, createdAt }) => `${date} at ${new Date(createdAt).toISOString().slice(5, 16)}`),
    messages: () => eventsDue(db).map(({ message }) => message),
  };
}

test('a 02:30 that the clocks skip runs once, when they jump', () => {
  const { up, started } = scheduled();
  up('2027-03-27T12:00', '2027-03-29T12:00');
  expect(started()).toEqual(['2027-03-28 at 03-28T01:00', '2027-03-29 at 03-29T00:30']);
});

test('a 02:30 that the clocks repeat runs once', () => {
  const { up, started } = scheduled();
  up('2027-10-30T12:00', '2027-11-01T12:00');
  expect(started()).toEqual(['2027-10-31 at 10-31T00:30', '2027-11-01 at 11-01T01:30']);
});

test.each([
  ['latest', ['2027-01-03'], '--from 2027-01-02 --to 2027-01-02'],
  ['all', ['2027-01-02', '2027-01-03'], undefined],
  ['none', [], '--from 2027-01-02 --to 2027-01-03'],
])('after downtime, catch_up: %s runs %j and reports the rest', (catchUp, dates, remedy) => {
  const { up, started, messages } = scheduled({ catch_up: catchUp });
  up('2027-01-01T12:00');
  up('2027-01-03T12:00', '2027-01-03T12:10');
  expect(started().map((line) => line.slice(0, 10))).toEqual(dates);
  expect(messages()).toEqual(remedy ? [expect.stringContaining(remedy)] : []);
});

test('a clock that is set back repeats nothing', () => {
  const { up, started } = scheduled();
  up('2027-01-01T01:00', '2027-01-01T02:00');
  up('2027-01-01T01:00', '2027-01-01T02:00');
  expect(started()).toHaveLength(1);
});

test('an edited schedule does not catch up on a night that has run', () => {
  const { up, started } = scheduled();
  up('2027-01-01T01:00', '2027-01-01T02:00');
  up('2027-01-01T12:00', '2027-01-01T13:00', '0 5 * * *');
  expect(started()).toHaveLength(1);
});

test('a missed slot that the operator has since run by hand is not caught up on', () => {
  const { db, up, started } = scheduled();
  up('2027-01-01T00:00');
  vi.setSystemTime(Date.parse('2027-01-01T08:00Z'));
  const run = enqueue(db, { jobs: { a: 'true' } }, { date: '2027-01-01' });
  moveJob(db, jobsOfRun(db, run.id)[0].id, 'succeeded');
  up('2027-01-01T12:00');
  expect(started()).toEqual(['2027-01-01 at 01-01T08:00']);
});

test('overlap: skip reports the slot that it leaves out; a run that does not start, and its deadline, alert once', () => {
  const { up, started, messages } = scheduled({ overlap: 'skip' }, { deadline: '06:00' });
  up('2027-01-01T00:00', '2027-01-02T12:00');
  expect(started()).toHaveLength(1);
  expect(messages()).toEqual([
    expect.stringContaining('night for 2027-01-01 has not started'),
    expect.stringContaining('night/a is expected to miss its deadline'),
    expect.stringContaining('skipped its 2027-01-02T02:30 slot'),
  ]);
});
