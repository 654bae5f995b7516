import { expect, test } from 'vitest';
import { measurePhases } from '../../src/profiling/phases.ts';

const phase = (...times: [start: number, end: number, isExact?: boolean][]) => ({
  tasks: times.length,
  spans: times.map(([start, end, isExact = true]) => ({ start: start * 1000, end: end * 1000, isExact })),
});

test('a reducer that came early has its start-up and its time after the last map', () => {
  const facts = measurePhases(phase([1, 50], [1, 100]), phase([10, 110], [120, 150]));
  expect(facts.reduces).toEqual({ tasks: 2, meanSeconds: 21.5, longestSeconds: 30 });
  expect(facts).toMatchObject({
    firstTaskAt: 1000,
    lastMapAt: 100_000,
    lastTaskAt: 150_000,
    shortestReduceSeconds: 13,
  });
});

test('a task whose start is that of a failed attempt is left out of the mean', () => {
  expect(measurePhases(phase([0, 10], [0, 600, false]), phase()).maps).toMatchObject({ tasks: 2, meanSeconds: 10 });
});

test('of the stragglers among many maps only the slowest counts, while every skewed reducer does', () => {
  const tasks = (from: number) => phase(...Array(198).fill([from, from + 10]), ...Array(2).fill([from, from + 1010]));
  const { maps, reduces } = measurePhases(tasks(0), tasks(2000));
  expect(maps).toMatchObject({ meanSeconds: 15, longestSeconds: 1010 });
  expect(reduces).toMatchObject({ meanSeconds: 20, longestSeconds: 1010 });
});

test('the gap between containers is seen only where tasks ran in waves', () => {
  expect(measurePhases(phase([0, 10], [1, 11], [12, 22], [13, 23]), phase()).containerGapSeconds).toBe(2);
  expect(measurePhases(phase([0, 10], [1, 11]), phase([15, 20])).containerGapSeconds).toBeUndefined();
});

test("the scheduler's pace is seen in the first wave only", () => {
  expect(measurePhases(phase([0, 10], [1, 11], [2, 12], [20, 30], [40, 50]), phase()).grantSeconds).toBe(1);
  expect(measurePhases(phase([0, 10]), phase([15, 20])).grantSeconds).toBeUndefined();
});

test('a job with no reducers has none, and no NaN', () => {
  expect(measurePhases(phase([0, 10]), phase()).reduces).toEqual({ tasks: 0, meanSeconds: 0 });
});
