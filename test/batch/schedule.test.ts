import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkCron, nextSlot, slotsBetween } from '../../src/batch/schedule.ts';

const schedule = (cron: string) => ({ cron: checkCron(cron), catchUp: 'latest', overlap: 'queue' }) as const;

/** What an agent sees that wakes every `stepMinutes` on a fake clock. */
function tick(cron: string, zone: string, from: string, until: string, stepMinutes = 10) {
  const seen = [];
  const step = stepMinutes * 60_000;
  for (let now = Date.parse(from); now < Date.parse(until); now += step)
    seen.push(...slotsBetween(schedule(cron), zone, now, now + step));
  return seen.map(({ key, at }) => `${key} at ${new Date(at).toISOString().slice(11, 16)}Z`);
}

test('a skipped 02:30 runs once, when the clock has jumped', () => {
  expect(tick('30 2 * * *', 'Europe/Berlin', '2027-03-27T00:00Z', '2027-03-29T12:00Z')).toEqual([
    '2027-03-27T02:30 at 01:30Z',
    '2027-03-28T02:30 at 01:00Z',
    '2027-03-29T02:30 at 00:30Z',
  ]);
});

test('a repeated 02:30 runs once', () => {
  expect(tick('30 2 * * *', 'Europe/Berlin', '2027-10-30T12:00Z', '2027-11-01T12:00Z')).toEqual([
    '2027-10-31T02:30 at 00:30Z',
    '2027-11-01T02:30 at 01:30Z',
  ]);
});

test('a frequent schedule does not pile up at the jump', () => {
  expect(tick('*/30 * * * *', 'Europe/Berlin', '2027-03-28T00:10Z', '2027-03-28T01:30Z')).toEqual([
    '2027-03-28T01:30 at 00:30Z',
    '2027-03-28T02:00 at 01:00Z',
    '2027-03-28T03:30 at 01:30Z',
  ]);
});

test('a day of downtime shows every missed slot, oldest first', () => {
  const slots = slotsBetween(
    schedule('0 1,23 * * *'),
    'Asia/Tokyo',
    Date.parse('2027-01-01T14:00Z'),
    Date.parse('2027-01-02T16:00Z'),
  );
  expect(slots.map(({ date }) => date)).toEqual(['2027-01-02', '2027-01-02', '2027-01-03']);
});

test.each([
  ['0 2 13 * fri', '2027-01-08T02:00'],
  ['0 2 5 * fri', '2027-01-05T02:00'],
  ['0 2 */2 * *', '2027-01-05T02:00'],
  ['0 2 * * 7', '2027-01-10T02:00'],
  ['0 2 * * 1#2', '2027-01-11T02:00'],
  ['0 2 L * *', '2027-01-31T02:00'],
  ['0 0 29 2 *', '2028-02-29T00:00'],
  ['@daily', '2027-01-04T00:00'],
  ['*/5 * * * * *', '2027-01-03T12:00:05'],
])('after noon on Sunday 3 January, %s is next due at %s', (cron, key) => {
  expect(nextSlot(schedule(cron), 'UTC', Date.parse('2027-01-03T12:00Z'))?.key).toBe(key);
});

test('where the agent happens to wake never changes the slots', () => {
  const changes = [
    ['Europe/Berlin', '2027-03-28T01:00Z'],
    ['Europe/Berlin', '2027-10-31T01:00Z'],
    ['America/Santiago', '2025-04-06T03:00Z'],
    ['America/Santiago', '2025-09-07T04:00Z'],
    ['Australia/Lord_Howe', '2025-10-04T15:30Z'],
  ];
  const crons = ['*/20 * * * *', '30 2 * * *', '0 0 * * *', '30 23 * * *'];
  const hours = 3 * 3600_000;
  fc.assert(
    fc.property(
      fc.constantFrom(...changes),
      fc.constantFrom(...crons),
      fc.integer({ min: -hours, max: hours }),
      ([zone, at], cron, wake) => {
        const between = (from, until) =>
          slotsBetween(schedule(cron), zone, Date.parse(at) + from, Date.parse(at) + until);
        const whole = between(-hours, hours);
        expect([...between(-hours, wake), ...between(wake, hours)]).toEqual(whole);
        expect(new Set(whole.map(({ key }) => key)).size).toBe(whole.length);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});
