import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planBatch } from '../../src/planning/plan.ts';
import type { OrderName, PlanJob, Pool } from '../../src/planning/types.ts';
import { forAll, job, poolOf, shellStep, someJobs, usualDelays } from './jobs.ts';

const plan = (jobs: PlanJob[], pool: Pool, order: OrderName = 'fifo') =>
  planBatch({ jobs, pool, order, objective: 'balanced' });
const makespan = (jobs: PlanJob[], pool: Pool) => plan(jobs, pool).makespanSeconds;
const finishes = (jobs: PlanJob[], pool: Pool) =>
  Object.fromEntries(plan(jobs, pool).jobs.map((each) => [each.name, each.finishSeconds]));

test('an ApplicationMaster takes a container from the tasks', () => {
  expect(makespan([job('a', 10, 10, 2, 5)], poolOf(11))).toBe(15);
  expect(plan([job('a', 10, 10, 2, 5)], poolOf(10))).toMatchObject({ makespanSeconds: 25, containerSeconds: 135 });
});

test('every overhead is paid', () => {
  const [only] = plan([job('a', 1, 10, 1, 5, { offClusterSeconds: 2 })], poolOf(4, { overheads: usualDelays })).jobs;
  expect(only).toMatchObject({ releaseSeconds: 0, mapsStartSeconds: 8, mapsEndSeconds: 18, finishSeconds: 28 });
});

test("a dependant waits for the driver's exit", () => {
  const pool = poolOf(4);
  const jobs = [job('a', 1, 10), job('b', 1, 10, 0, 0, { after: ['a'] })];
  expect(finishes(jobs, { ...pool, overheads: { ...pool.overheads, exitSeconds: 3 } })).toEqual({ a: 13, b: 26 });
});

test("the scheduler's pace slows a job's growth, but not the waves after it", () => {
  const paced = (containers: number, grantSeconds: number) =>
    poolOf(containers, { overheads: { ...poolOf(1).overheads, grantSeconds } });
  expect(makespan([job('a', 10, 60)], paced(11, 1))).toBe(70);
  expect(makespan([job('a', 30, 60)], paced(11, 1))).toBe(190);
  expect(makespan([job('a', 99, 60)], paced(100, 0.02))).toBe(61);
});

test('JVMs that start together wait for each other, beyond the wait that task times already hold', () => {
  const crowded = poolOf(200, { overheads: { ...poolOf(1).overheads, launchSeconds: 1 } });
  const smallJobs = (count: number) => Array.from({ length: count }, (_, n) => job(`j${n}`, 1, 10));
  expect(makespan(smallJobs(1), crowded)).toBe(10);
  // Twenty jobs are 100 starts; the last is half done, and 5 s of waiting is in its 10 s.
  expect(makespan(smallJobs(20), crowded)).toBe(104.5);
});

test('a reducer that comes early has its start behind it when the maps end', () => {
  const pool = poolOf(9, { overheads: { ...poolOf(1).overheads, taskStartSeconds: 3 } });
  expect([0, 1].map((slowStart) => makespan([job('a', 2, 10, 1, 8, { slowStart })], pool))).toEqual([15, 18]);
});

test('container sizes, running limits and other tenants narrow a phase', () => {
  const withMaps = (maps: object) => [{ ...job('a', 0, 0), maps: { tasks: 8, meanSeconds: 10, ...maps } }];
  expect(makespan(withMaps({ containerMb: 2048 }), poolOf(9))).toBe(20);
  expect(makespan(withMaps({ runningLimit: 3 }), poolOf(9))).toBe(30);
  expect(makespan(withMaps({}), poolOf(9, { othersMb: 6 * 1024 }))).toBe(40);
});

test('a straggler sets the length of its phase', () => {
  expect(
    makespan([{ ...job('a', 1, 10), reduces: { tasks: 4, meanSeconds: 20, longestSeconds: 50 } }], poolOf(9)),
  ).toBe(60);
});

test("the ApplicationMaster share, and the edge node's limit, make jobs take turns", () => {
  const jobs = [job('a', 1, 10), job('b', 1, 10)];
  expect(makespan(jobs, poolOf(20))).toBe(10);
  expect(makespan(jobs, poolOf(20, { masterLimitMb: 100 }))).toBe(20);
  expect(makespan(jobs, poolOf(20, { maxRunning: 1 }))).toBe(20);
});

test('early reducers slow the maps when they have nothing to copy, and save the copy when they have', () => {
  const under = (slowStart: number, shuffleBytes: number, reduces: number) =>
    makespan([job('a', 80, 10, reduces, 100, { slowStart, shuffleBytes })], poolOf(11));
  expect(under(0.05, 0, 5)).toBeGreaterThan(under(1, 0, 5) + 20);
  expect(under(0.05, 90e6, 1)).toBeLessThan(under(1, 90e6, 1) - 50);
});

test('applications already running share the pool by the scheduler', () => {
  const progress = { stage: 'accepted', secondsInStage: 0 } as const;
  const jobs = [job('a', 40, 10, 0, 0, { progress }), job('b', 40, 10, 0, 0, { progress })];
  expect(finishes(jobs, poolOf(12))).toEqual({ a: 40, b: 80 });
  expect(finishes(jobs, poolOf(12, { sharing: 'fair' }))).toEqual({ a: 80, b: 80 });
});

test('holding back keeps the order under fair sharing', () => {
  expect(finishes([job('a', 44, 10), job('b', 44, 10)], poolOf(12, { sharing: 'fair' }))).toEqual({ a: 40, b: 80 });
});

test('shell steps, dependencies and start times', () => {
  const jobs = [
    job('later', 1, 5, 0, 0, { notBeforeSeconds: 100 }),
    shellStep('fetch', 30),
    job('load', 1, 10, 0, 0, { after: ['fetch', 'finished-before'] }),
  ];
  expect(finishes(jobs, poolOf(4))).toEqual({ fetch: 30, load: 40, later: 105 });
  expect(() =>
    plan([job('a', 1, 1, 0, 0, { after: ['b'] }), job('b', 1, 1, 0, 0, { after: ['a'] })], poolOf(4)),
  ).toThrow(/circle/);
});

test('a released job keeps its place and goes on from its live counts', () => {
  const maps = { total: 30, completed: 10, running: 10, progress: 0.5 };
  const running = job('running', 5, 10, 0, 0, { progress: { stage: 'running', secondsInStage: 15, maps } });
  expect(plan([job('tiny', 1, 1), running], poolOf(11), 'auto').jobs[0]).toMatchObject({
    name: 'running',
    finishSeconds: 15,
  });
});

test('the paper ranks by the slot split when there is one', () => {
  const jobs = [job('a', 10, 10, 5, 10), job('b', 20, 10, 8, 10), job('c', 4, 10, 2, 10)];
  const orderWith = (slots?: { map: number; reduce: number }) =>
    planBatch({ jobs, pool: poolOf(20), order: 'mk-jr', objective: 'balanced', slots }).jobs.map(({ name }) => name);
  expect(orderWith()).toEqual(['b', 'a', 'c']);
  expect(orderWith({ map: 15, reduce: 5 })).toEqual(['c', 'a', 'b']);
});

test('a million tasks come out at their work', () => {
  expect(makespan([job('a', 1e6, 7, 1e6, 5)], poolOf(101)) / 12e4).toBeCloseTo(1, 2);
});

test('any batch finishes, after its parents and no sooner than the bound', () => {
  const pools = fc.tuple(
    fc.integer({ min: 2, max: 30 }),
    fc.constantFrom('fifo', 'fair'),
    fc.constantFrom(0, 0.05, 1),
    fc.boolean(),
  );
  forAll(
    fc.tuple(someJobs({ most: 10, tasks: 200, leastMaps: 0, linked: true }), pools),
    ([jobs, [size, sharing, siteSlowStart, delays]]) => {
      const result = plan(
        jobs,
        poolOf(size, { sharing, siteSlowStart, ...(delays && { overheads: usualDelays }) }),
        'mk-jr',
      );
      const byName = new Map(result.jobs.map((each) => [each.name, each]));
      for (const { name, after = [], maps } of jobs) {
        const { releaseSeconds, finishSeconds } = byName.get(name)!;
        for (const parent of after) expect(releaseSeconds).toBeGreaterThanOrEqual(byName.get(parent)!.finishSeconds);
        expect(finishSeconds).toBeGreaterThanOrEqual(releaseSeconds + (maps.tasks > 0 ? maps.meanSeconds : 0) - 1e-6);
      }
      expect(result.makespanSeconds).toBeGreaterThanOrEqual(result.lowerBoundSeconds - 1e-6);
      expect(result.containerSeconds).toBeLessThanOrEqual(size * (result.makespanSeconds + 5) + 1e-6);
    },
    400,
  );
});
