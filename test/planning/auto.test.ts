import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Graph } from '../../src/planning/graph.ts';
import { planBatch } from '../../src/planning/plan.ts';
import { orderOnSlots, totalsOnSlots } from '../../src/planning/slots/plan.ts';
import { SlotSimulation } from '../../src/planning/slots/simulation.ts';
import { objectives, type PlanJob } from '../../src/planning/types.ts';
import { YarnSimulation } from '../../src/planning/yarn/simulation.ts';
import { everyOrder, forAll, job, poolOf, slotBatch, someJobs, someSlotBatch, usualDelays } from './jobs.ts';

const costs = {
  makespan: ({ makespan }) => makespan,
  completion: ({ completion }) => completion,
  balanced: ({ makespan, completion }) => makespan * completion,
};
const auto = (jobs: PlanJob[], pool = poolOf(12, { siteSlowStart: 0.05, overheads: usualDelays })) =>
  planBatch({ jobs, pool, order: 'auto', objective: 'balanced' });
const planned = (jobs: PlanJob[], name: string) => auto(jobs).jobs.find((each) => each.name === name)!;

test.each(objectives)('on slots, a small batch gets the best order for %s', (objective) => {
  forAll(
    someSlotBatch({ most: 6, linked: true }),
    (batch) => {
      const under = (order) => totalsOnSlots(batch, orderOnSlots(batch, order, objective));
      const cap =
        objective === 'balanced' ? 1.01 * Math.min(under('fifo').makespan, under('mk-jr').makespan) : Infinity;
      const allowed = everyOrder([...batch.jobs.keys()])
        .map((order) => totalsOnSlots(batch, batch.graph.obey(order)))
        .filter(({ makespan }) => makespan <= cap);
      expect(costs[objective](under('auto'))).toBe(Math.min(...allowed.map(costs[objective])));
    },
    40,
  );
});

test.each(objectives)('on YARN, no fixed order is predicted better for %s', (objective) => {
  forAll(
    fc.tuple(someJobs({ most: 6, linked: true }), fc.constantFrom('fifo', 'fair')),
    ([jobs, sharing]) => {
      const pool = poolOf(10, { sharing, siteSlowStart: 0.05, overheads: usualDelays });
      const [found, ...fixed] = (['auto', 'fifo', 'mk-jr', 'mk-tct-jr'] as const)
        .map((order) => planBatch({ jobs, pool, order, objective }))
        .map((plan) => ({ makespan: plan.makespanSeconds, completion: plan.totalCompletionSeconds }));
      const cap = objective === 'balanced' ? 1.01 * Math.min(fixed[0].makespan, fixed[1].makespan) : Infinity;
      expect(found.makespan).toBeLessThanOrEqual(cap);
      for (const other of fixed.filter(({ makespan }) => makespan <= cap)) {
        expect(costs[objective](found)).toBeLessThanOrEqual(costs[objective](other) + 1e-6);
      }
    },
    12,
  );
});

test('a paused simulation, forked, ends as a fresh one does', () => {
  forAll(
    fc.tuple(someJobs({ most: 10, tasks: 150, linked: true }), fc.nat(10), fc.constantFrom('fifo', 'fair')),
    ([jobs, pauseAt, sharing]) => {
      const graph = new Graph(jobs);
      const pool = poolOf(9, { sharing, siteSlowStart: 0.05, overheads: usualDelays });
      const indexOf = new Map(jobs.map(({ name }, index) => [name, index]));
      const { listed } = graph;
      const changed = { jobs, order: graph.obey([...listed.slice(0, pauseAt), ...listed.slice(pauseAt).reverse()]) };
      for (const start of [
        SlotSimulation.start(slotBatch(jobs, 5, 3)),
        YarnSimulation.start({ jobs, graph, pool, indexOf }),
      ]) {
        const [paused, fresh] = [start.fork(), start.fork()];
        paused.run({ jobs, order: listed }, pauseAt);
        paused.fork().run({ jobs, order: listed });
        const resumed = paused.fork();
        resumed.run(changed);
        fresh.run(changed);
        expect(resumed.totals.completion).toBeCloseTo(fresh.totals.completion, 5);
      }
    },
  );
});

test('small jobs go ahead of large ones, the same way every time', () => {
  const small = Array.from({ length: 8 }, (_, index) => job(`small${index}`, 1, 4 + index, 1, 2));
  const jobs = [job('large', 60, 30, 4, 20), job('medium', 30, 30, 4, 20), ...small];
  const listed = planBatch({
    jobs,
    pool: poolOf(12, { overheads: usualDelays }),
    order: 'fifo',
    objective: 'balanced',
  });
  expect(auto(jobs).totalCompletionSeconds).toBeLessThan(listed.totalCompletionSeconds / 2.5);
  expect(auto(jobs)).toEqual(auto(jobs));
});

test('a deadline or a weight puts a large job first', () => {
  const small = [1, 2, 3].map((index) => job(`small${index}`, 22, 10));
  expect(planned([...small, job('large', 110, 10)], 'large').finishSeconds).toBeGreaterThan(160);
  expect(
    planned([...small, job('large', 110, 10, 0, 0, { deadlineSeconds: 135 })], 'large').finishSeconds,
  ).toBeLessThanOrEqual(135);
  expect(auto([...small, job('large', 110, 10, 0, 0, { weight: 100 })]).jobs[0].name).toBe('large');
});

test("slow start is chosen only where the shuffle is known to be small, and never over the user's", () => {
  const slowStartWith = (rest: Partial<PlanJob>) => planned([job('a', 60, 20, 6, 60, rest)], 'a').slowStart;
  expect(slowStartWith({ shuffleBytes: 1000 })).toBeGreaterThanOrEqual(0.8);
  expect(slowStartWith({})).toBeUndefined();
  expect(slowStartWith({ shuffleBytes: 300e6 })).toBeUndefined();
  expect(slowStartWith({ shuffleBytes: 1000, slowStart: 0.1 })).toBe(0.1);
});

test('more reducers go to the job that holds up the batch, and not to one that does not', () => {
  const choices = (seconds: number) => ({
    reduceChoices: [4, 8].map((tasks) => ({ tasks, meanSeconds: seconds / tasks + 5 })),
  });
  const plan = auto([job('long', 2, 10, 2, 2005, choices(4000)), job('short', 2, 10, 2, 7, choices(4))]);
  expect(Object.fromEntries(plan.jobs.map(({ name, reduces }) => [name, reduces]))).toEqual({ long: 8, short: 2 });
});

test.each([
  ['beside a chain', {}, true, 'fifo', 12],
  ['unless the limit is not ours to set', { mayLimitMaps: false }, true, 'fifo', undefined],
  ['but not when nothing waits for anything', {}, false, 'fifo', undefined],
  ['nor under fair sharing', {}, true, 'fair', undefined],
])("a wide job's running maps are limited %s", (_, wide, linked, sharing, limit) => {
  const link = (index) =>
    job(`link${index}`, 10, 30, 1, 10, { after: linked && index > 0 ? [`link${index - 1}`] : [], mayLimitMaps: true });
  const jobs = [job('wide', 72, 30, 0, 0, { mayLimitMaps: true, ...wide }), ...[0, 1, 2, 3].map(link)];
  const plan = auto(jobs, poolOf(24, { sharing, overheads: usualDelays }));
  const limited = plan.jobs.filter(({ mapLimit }) => mapLimit).map(({ name, mapLimit }) => [name, mapLimit]);
  expect(limited).toEqual(limit ? [['wide', limit]] : []);
});
