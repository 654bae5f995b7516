import fc from 'fast-check';
import { expect, test } from 'vitest';
import { curveOf, secondsAt } from '../../src/tuning/curve.ts';
import { exampleSite } from '../../src/tuning/energy.ts';
import { fitReport } from '../../src/tuning/fit-report.ts';
import { tradeOffPoints } from '../../src/tuning/trade-off.ts';
import { elbow } from './jobs.ts';

const fit = (points, settings = {}) =>
  fitReport(curveOf(points.map(([tasks, seconds]) => ({ tasks, seconds }))), {
    rule: 'efficient',
    unitSeconds: 10,
    site: exampleSite,
    ...settings,
  });
// prettier-ignore
const terasort = [[31, 1773], [158, 969]];

test('gives the published trade-off points, which depend on the time unit', () => {
  expect(fit(terasort)).toMatchObject({ tradeOffPoints: [24, 27, 31], recommended: 31, fast: 158 });
  expect(fit(terasort).a).toBeCloseTo(31008, 0);
  expect(fit(terasort, { unitSeconds: 1 }).tradeOffPoints).toEqual([61, 65]);
  expect(tradeOffPoints(200)).toEqual([4, 9]);
  expect(tradeOffPoints(2550)).toEqual([11, 14]);
  expect([-50, 0, 0.1, 1e9].flatMap((a) => tradeOffPoints(a))).toEqual([]);
});

test('gives the published energy and yearly saving', () => {
  const [efficient, fast] = fit(terasort).comparison;
  expect([efficient.nodes, fast.nodes]).toEqual([9, 44]);
  expect([efficient.kwh.toFixed(3), fast.kwh.toFixed(3)]).toEqual(['1.123', '3.028']);
  expect(fast.yearlyCost - efficient.yearlyCost).toBeCloseTo(4452, 0);
});

test("gives the rules of thumb, Hive's and Pig's where their facts are known", () => {
  const counts = (settings) =>
    fit(terasort, settings)
      .comparison.slice(5)
      .map((each) => each.tasks);
  expect(counts({ inputBytes: 1e12, nodes: 24 })).toEqual([200, 1000, 82, 151, 35, 103, 1009, 999]);
  expect(counts({})).toEqual([35, 103]);
});

// prettier-ignore
test.each([
  ['one point', [[7, 100]], 7, 7],
  ['flat', [[2, 101], [4, 99], [8, 100]], 2, 2],
  ['rising', [[2, 100], [4, 110], [8, 130]], 2, 2],
  ['U-shaped', [[1, 9000], [5, 3000], [10, 4000], [20, 4100]], 5, 5],
  ['falling', [[1, 100], [1, 900], [1, 104], [2, 53], [4, 28], [8, 27]], 4, 4],
])('a curve that is %s gets sound counts', (shape, points, efficient, fast) => {
  expect(fit(points)).toMatchObject({ quality: { shape }, efficient, fast });
});

test('with no plateau, the elbow is recommended', () => {
  const report = fit(elbow(2e7, 1000, [10, 50, 100, 500, 1000]));
  expect(report).toMatchObject({ tradeOffPoints: [], recommended: 100, quality: { rSquared: 1 } });
});

test('on any curve, no smaller count is as quick as the recommended one, and fast is near the best', () => {
  const shapes = [
    (a) => (x) => a / x + 30,
    (a) => () => a,
    (a) => (x) => a * (1 + x / 50),
    (a) => (x) => a / x + (a * x) / 300,
    (a) => (x) => (x < 8 ? 6 * a : a),
  ];
  const run = fc.tuple(fc.integer({ min: 1, max: 60 }), fc.integer({ min: 75, max: 125 }));
  const scale = fc.integer({ min: 0, max: 70 }).map((power) => 10 ** (power / 10));
  fc.assert(
    fc.property(fc.constantFrom(...shapes), scale, fc.array(run, { minLength: 1, maxLength: 20 }), (shape, a, runs) => {
      const { curve, efficient, fast, comparison } = fit(runs.map(([x, luck]) => [x, (shape(a)(x) * luck) / 100]));
      expect(curve[0].tasks <= efficient && efficient <= fast && fast <= curve.at(-1).tasks).toBe(true);
      for (const count of [efficient, fast]) {
        expect(curve.filter((point) => point.tasks < count && point.seconds < secondsAt(curve, count))).toEqual([]);
      }
      expect(secondsAt(curve, fast)).toBeLessThan(1.051 * Math.min(...curve.map((point) => point.seconds)));
      expect(comparison.every((each) => each.seconds >= 0 && each.kwh > 0)).toBe(true);
    }),
    { seed: 5, numRuns: 1000 },
  );
});
