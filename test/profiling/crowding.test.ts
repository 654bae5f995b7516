import { expect, test } from 'vitest';
import { learnLaunchSeconds } from '../../src/profiling/crowding.ts';
import { pastRun } from '../support/past-run.ts';

/** Its maps of 10 s start evenly over 100 s. */
function busyRun(startSeconds: number, setUpSeconds: number, maps: number) {
  const at = (seconds: number) => (startSeconds + seconds) * 1000;
  return pastRun({
    masterStartedAt: at(0),
    startedAt: at(setUpSeconds),
    firstTaskAt: at(30),
    lastMapAt: at(140),
    lastTaskAt: at(140),
    maps: { tasks: maps, meanSeconds: 10 },
    reduces: { tasks: 0, meanSeconds: 0 },
  });
}

test('the busiest stretch sets the rate, less a burst', () => {
  expect(learnLaunchSeconds([busyRun(1000, 2, 50), busyRun(2000, 8, 220)])).toBeCloseTo(0.5, 2);
});

test('jobs that ran side by side add up', () => {
  expect(learnLaunchSeconds([busyRun(1000, 2, 220), busyRun(1000, 8, 220)])).toBeCloseTo(0.25, 2);
});

test('a cluster that never struggled has no known limit', () => {
  expect(learnLaunchSeconds([busyRun(1000, 2, 50), busyRun(2000, 2.5, 220)])).toBeUndefined();
  expect(learnLaunchSeconds([])).toBeUndefined();
});
