import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mkJr, mkTctJr, stageTimes } from '../../src/planning/johnson.ts';
import { flowShopMakespan, paperBounds, slotLowerBound, upperBoundOfOrder } from '../../src/planning/slots/bounds.ts';
import { meansUnderNoise } from '../../src/planning/slots/noise.ts';
import { orderOnSlots, planOnSlots, totalsOnSlots } from '../../src/planning/slots/plan.ts';
import { SlotSimulation, type SlotBatch } from '../../src/planning/slots/simulation.ts';
import { bestSplit, proportionalSplit } from '../../src/planning/slots/split.ts';
import { everyOrder, forAll, job, slotBatch, someJobs, someSlotBatch } from './jobs.ts';

const worked = [
  [4, 5],
  [1, 4],
  [30, 4],
  [6, 30],
  [2, 3],
].map(([map, reduce], index) => job(`${index + 1}`, 1, map, 1, reduce));
const ordersOf = ({ jobs }: SlotBatch) => everyOrder([...jobs.keys()]);
const makespansOf = (batch: SlotBatch) => ordersOf(batch).map((order) => totalsOnSlots(batch, order).makespan);

/** The model as it is defined: one second at a time, one task at a time. */
function finishesByTheSecond({ jobs, graph, slots }: SlotBatch, order: number[]) {
  const phase = (tasks: number) => ({ left: tasks, end: 0 });
  const states = jobs.map(({ maps, reduces }) => ({
    maps: phase(maps.tasks),
    reduces: phase(reduces.tasks),
    submitted: false,
  }));
  const [mapSlots, reduceSlots] = [Array(slots.map).fill(0), Array(slots.reduce).fill(0)];
  const finishOf = (index: number) => {
    const { maps, reduces, submitted } = states[index];
    return submitted && maps.left + reduces.left === 0 ? Math.max(maps.end, reduces.end) : Infinity;
  };
  for (let now = 0; order.some((index) => finishOf(index) === Infinity); now++) {
    const fill = (free: number[], tasks: { left: number; end: number }, seconds: number) =>
      free.forEach((at, slot) => {
        if (at > now || tasks.left === 0) return;
        tasks.left--;
        tasks.end = free[slot] = now + seconds;
      });
    for (const index of order) {
      if (graph.parents[index].some((parent) => finishOf(parent) > now)) break;
      if (!states[index].submitted) states[index].maps.end = now;
      states[index].submitted = true;
      fill(mapSlots, states[index].maps, jobs[index].maps.meanSeconds);
    }
    for (const index of order) {
      const { maps, reduces, submitted } = states[index];
      if (submitted && maps.left === 0 && maps.end <= now) fill(reduceSlots, reduces, jobs[index].reduces.meanSeconds);
    }
  }
  return order.map(finishOf);
}

describe('the estimator', () => {
  test('gives the worked case and its reverse', () => {
    const batch = slotBatch(worked, 1, 1);
    const order = orderOnSlots(batch, 'mk-jr', 'balanced');
    expect(order.map((index) => worked[index].name)).toEqual(['2', '5', '1', '4', '3']);
    expect(totalsOnSlots(batch, order)).toMatchObject({ makespan: 47, completion: 116 });
    expect(totalsOnSlots(batch, paperBounds(batch).worstOrder)).toMatchObject({ makespan: 78, completion: 323 });
  });

  test.each([
    { most: 8, tasks: 40 },
    { most: 8, linked: true },
    { most: 6, tasks: 3, leastMaps: 0, linked: true },
  ])('agrees with a task-by-task simulation: %o', (options) => {
    forAll(
      someSlotBatch(options),
      (batch) => {
        const order = orderOnSlots(batch, 'mk-jr', 'balanced');
        expect(planOnSlots(batch, order).jobs.map((each) => each.finishSeconds)).toEqual(
          finishesByTheSecond(batch, order),
        );
      },
      200,
    );
  });

  test('costs no more for a million tasks than for a few waves', () => {
    const batch = slotBatch([job('a', 5, 3, 2, 1), job('b', 1e6, 7, 1e6, 5)], 57, 19);
    const simulation = SlotSimulation.start(batch);
    simulation.run({ jobs: batch.jobs, order: [0, 1] });
    expect(simulation.steps).toBeLessThan(100);
    expect(simulation.totals.makespan / (7e6 / 57 + 5e6 / 19)).toBeCloseTo(1, 3);
  });

  test('noise is repeatable, and none of it changes nothing', () => {
    const batch = slotBatch([job('a', 30, 10, 8, 20), job('b', 9, 5, 3, 40)], 4, 2);
    const noisy = (share: number, seed = 1) => meansUnderNoise(batch, [0, 1], { share, runs: 5, seed }).makespanSeconds;
    const { makespan } = totalsOnSlots(batch, [0, 1]);
    expect(noisy(0)).toBe(makespan);
    expect(noisy(0.2)).toBe(noisy(0.2));
    expect(noisy(0.2)).not.toBe(noisy(0.2, 2));
    expect(Math.abs(noisy(0.2) / makespan - 1)).toBeLessThan(0.1);
  });
});

describe('the rules', () => {
  test('ties keep the listed order', () => {
    expect(mkJr({ map: [2, 9, 2, 8], reduce: [2, 1, 7, 1] })).toEqual([0, 2, 1, 3]);
  });

  test('MK_TCT_JR splits at the geometric mean, leaving empty jobs out of it', () => {
    expect(mkTctJr({ map: [1, 3, 0, 8], reduce: [15, 1, 0, 0] })).toEqual([2, 1, 3, 0]);
  });
});

describe("the paper's results, against brute force", () => {
  test('Lemma 1: the simplified makespan is set by the last job for which the reducers wait', () => {
    forAll(someJobs(), (jobs) => {
      const { map, reduce } = stageTimes(jobs, { map: 1, reduce: 1 });
      const total = (values: number[]) => values.reduce((a, b) => a + b, 0);
      const through = (k: number) => total(map.slice(0, k + 1)) + total(reduce.slice(k));
      const endBefore = (k: number) => flowShopMakespan({ map, reduce }, [...jobs.keys()].slice(0, k));
      const lastWait = map.findLastIndex((_, k) => total(map.slice(0, k + 1)) > endBefore(k));
      expect(endBefore(jobs.length)).toBe(through(lastWait));
      expect(through(lastWait)).toBe(Math.max(...map.map((_, k) => through(k))));
    });
  });

  test('Lemma 2: no order passes its own upper bound', () => {
    forAll(someSlotBatch({ most: 4 }), (batch) => {
      for (const order of ordersOf(batch)) {
        expect(totalsOnSlots(batch, order).makespan).toBeLessThanOrEqual(upperBoundOfOrder(batch, order) + 1e-9);
      }
    });
  });

  test('Lemma 3: every order lies between the bounds', () => {
    forAll(someSlotBatch(), (batch) => {
      const { lowerSeconds, upperSeconds } = paperBounds(batch);
      expect(slotLowerBound(batch)).toBeGreaterThanOrEqual(lowerSeconds);
      expect(Math.min(...makespansOf(batch))).toBeGreaterThanOrEqual(slotLowerBound(batch) - 1e-9);
      expect(Math.max(...makespansOf(batch))).toBeLessThanOrEqual(upperSeconds + 1e-9);
    });
  });

  test('Theorem 1: MK_JR is within 1 + delta of the best order', () => {
    forAll(someSlotBatch(), (batch) => {
      const { makespan } = totalsOnSlots(batch, orderOnSlots(batch, 'mk-jr', 'balanced'));
      expect(makespan).toBeLessThanOrEqual((1 + paperBounds(batch).delta) * Math.min(...makespansOf(batch)) + 1e-9);
    });
  });

  test('Theorem 2: in the simplified case MK_JR is the best order and its reverse the worst', () => {
    forAll(someSlotBatch(), (batch) => {
      const times = stageTimes(batch.jobs, batch.slots);
      const makespans = ordersOf(batch).map((order) => flowShopMakespan(times, order));
      expect(flowShopMakespan(times, mkJr(times))).toBeCloseTo(Math.min(...makespans), 8);
      expect(flowShopMakespan(times, paperBounds(batch).worstOrder)).toBeCloseTo(Math.max(...makespans), 8);
    });
  });

  test('Theorem 3: neither order depends on the number of nodes', () => {
    forAll(fc.tuple(someSlotBatch({ most: 20 }), fc.integer({ min: 2, max: 999 })), ([{ jobs, slots }, nodes]) => {
      const scaled = stageTimes(jobs, { map: slots.map * nodes, reduce: slots.reduce * nodes });
      for (const rule of [mkJr, mkTctJr]) expect(rule(scaled)).toEqual(rule(stageTimes(jobs, slots)));
    });
  });

  test('Lemma 4: in the simplified case the best ratio does not depend on the total', () => {
    forAll(fc.tuple(someJobs(), fc.integer({ min: 2, max: 50 })), ([jobs, scale]) => {
      const order = [...jobs.keys()];
      const bestTenths = (factor: number) => {
        const costs = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((map) => {
          const times = stageTimes(jobs, { map: map * factor, reduce: (10 - map) * factor });
          const finishes = order.map((last) => flowShopMakespan(times, order.slice(0, last + 1)));
          return [finishes.at(-1)!, finishes.reduce((a, b) => a + b)];
        });
        const least = (measure: number) => Math.min(...costs.map((cost) => cost[measure])) * (1 + 1e-9);
        return [0, 1].map((measure) => costs.findIndex((cost) => cost[measure] <= least(measure)));
      };
      expect(bestTenths(scale)).toEqual(bestTenths(1));
    });
  });
});

describe('slot searches', () => {
  test.each([
    ['mk-sf-jr', 'mk-jr'],
    ['mk-tct-sf-jr', 'mk-tct-jr'],
  ] as const)('%s equals trying every split', (algorithm, rule) => {
    forAll(fc.tuple(someJobs({ most: 8, tasks: 40 }), fc.integer({ min: 2, max: 30 })), ([jobs, total]) => {
      const [best] = Array.from({ length: total - 1 }, (_, index) => slotBatch(jobs, index + 1, total - index - 1))
        .map((batch) => ({ slots: batch.slots, ...totalsOnSlots(batch, orderOnSlots(batch, rule, 'balanced')) }))
        .sort((a, b) => a.makespan - b.makespan || a.completion - b.completion);
      expect(bestSplit(jobs, total, algorithm).batch.slots).toEqual(best.slots);
    });
  });

  test('PCP scales the ratio of the small search', () => {
    const jobs = Array.from({ length: 40 }, (_, index) => job(`j${index}`, 7300, 1, 2700, 1));
    expect(proportionalSplit(jobs, 1600, 'mk-sf-jr', 100).batch.slots).toEqual({ map: 1168, reduce: 432 });
  });
});
