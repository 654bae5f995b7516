import { expect, test } from 'vitest';
import { parseDate } from '../../src/batch/dates.ts';
import { parseBatch } from '../../src/batch/load.ts';
import { dateFiller } from '../../src/batch/placeholders.ts';
import { commandBatch, resolveBatch } from '../../src/batch/resolve.ts';

const startAt = Date.parse('2027-03-27T23:30Z');
const resolve = (yaml: string, policies = [], date?: string) =>
  resolveBatch(parseBatch(`timezone: Europe/Berlin\n${yaml}`, 'night.yaml'), policies, { startAt, date });

test.each(
  Object.entries({
    '{date}': '2027-03-01',
    'dt={date-1d:%Y/%m/%d}/x': 'dt=2027/02/28/x',
    '{date+1m-1d:%d} {date-1w} {date-3y-1d}': '31 2027-02-22 2024-02-29',
    '{date:%-d %e %b %A %j %G-W%V %u%w %y %s 100%%}': '1  1 Mar Monday 060 2027-W09 11 27 1803859200 100%',
    '/{{date-1d},{date}}': '/{2027-02-28,2027-03-01}',
    '{{date}} {{date-1x}}': '{date} {date-1x}',
    '${date} ${date:-x} {date,time} {dates} { date; }': '${date} ${date:-x} {date,time} {dates} { date; }',
  }),
)('%s is filled as %s', (typed, filled) => {
  expect(dateFiller('2027-03-01', 'UTC')(typed)).toBe(filled);
});

test("the date is the batch's local one unless given, and is filled everywhere", () => {
  const yaml = `jobs:
  a: {run: 'x {date}', input: '/{date}', output: '/{date}', wait_for: '/{date}', cwd: '/{date}', env: {D: '{date}'}}
  b: {shell: 'echo {date}'}`;
  expect(resolve(yaml).date).toBe('2027-03-28');
  expect(JSON.stringify(resolve(yaml, [], '2020-02-02').jobs).match(/2020-02-02/g)).toHaveLength(7);
});

test('the job beats its batch, which beats the first matching policy', () => {
  const policies = [
    { match: { batch: 'other' }, queue: 'wrong', order: 'fifo' },
    { match: { job: 'none' }, order: 'fifo' },
    { match: { batch: 'n*', job: 'roll*' }, reduces: 'auto', queue: 'first', env: { A: '{date}' } },
    { match: {}, queue: 'second', retries: 9, order: 'mk-jr', env: { A: 'late', B: 'b' } },
  ];
  const batch = resolve('retries: 1\njobs:\n  roll/up: x\n  rolled: {run: x, reduces: keep}\n  plain: x', policies);
  expect(batch).toMatchObject({ order: 'mk-jr', objective: 'balanced' });
  expect(batch.jobs.map(({ reduces, queue, retries, env }) => [reduces, queue, retries, env])).toEqual([
    ['auto', 'first', 1, { A: '2027-03-28', B: 'b' }],
    ['keep', 'first', 1, { A: '2027-03-28', B: 'b' }],
    [undefined, 'second', 1, { A: 'late', B: 'b' }],
  ]);
});

test('a deadline is the next such local time, across a clock change', () => {
  const { jobs } = resolve(
    'jobs:\n  a: {run: x, deadline: 06:00}\n  b: {run: x, deadline: 12am}\n  c: {run: x, deadline: 4h}',
  );
  expect(jobs.map(({ deadlineAt }) => deadlineAt)).toEqual(
    ['2027-03-28T04:00Z', '2027-03-28T22:00Z', '2027-03-28T03:30Z'].map(Date.parse),
  );
});

test('a bare command is never date-filled', () => {
  const words = ['hadoop', 'jar', 'x.jar', 'wordcount', '{date}', '{date-oops}', '{{date}}'];
  const batch = resolveBatch(commandBatch(words, { env: { A: '{date}' } }), [], { startAt });
  expect(batch).toMatchObject({
    name: 'commands',
    jobs: [{ name: expect.stringMatching(/^wordcount-/), step: { words }, env: { A: '{date}' } }],
  });
});

test('--date takes any spelling that means one day', () => {
  for (const typed of [
    '2027-01-23',
    '2027/1/23',
    '20270123',
    '23.01.2027',
    '1/23/2027',
    '23 JAN 2027',
    'January 23rd, 2027',
  ]) {
    expect(parseDate(typed), typed).toBe('2027-01-23');
  }
  expect(() => parseDate('01/02/2027')).toThrow('could be 2027-02-01 or 2027-01-02');
  for (const typed of ['2027-02-30', '27-01-23', '01022027', ''])
    expect(() => parseDate(typed), typed).toThrow('YYYY-MM-DD');
});
