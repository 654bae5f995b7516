import { expect, test } from 'vitest';
import { isAboutToEnd, shouldRelease } from '../../src/planning/release.ts';
import type { PlanJob, Progress } from '../../src/planning/types.ts';
import { job, poolOf, shellStep, usualDelays } from './jobs.ts';

const pool = poolOf(21, { overheads: usualDelays });
const [small, large] = [job('small', 2, 5), job('large', 100, 60)];
const at = (base: PlanJob, stage: Progress['stage'], secondsInStage = 0) => ({
  ...base,
  progress: { stage, secondsInStage },
});

/** `share` is how far the running maps have got. */
function mapping(base: PlanJob, total: number, completed: number, running: number, share: number): PlanJob {
  const maps = { total, completed, running, progress: (completed + running * share) / total };
  return { ...base, progress: { stage: 'running', secondsInStage: 100, maps } };
}

test('with nothing of ours live a job goes, however full others have made the queue', () => {
  expect(shouldRelease([], large, { ...pool, othersMb: pool.capacityMb })).toBe(true);
  expect(shouldRelease([at(shellStep('s', 60), 'client'), at(large, 'ending')], large, pool)).toBe(true);
});

test('a client with no application holds the next job back, but not for ever', () => {
  expect(shouldRelease([at(small, 'client', 10)], small, pool)).toBe(false);
  expect(shouldRelease([at(small, 'accepted')], small, pool)).toBe(true);
  expect(shouldRelease([at(large, 'client', 25)], small, pool)).toBe(true);
});

test('clients overlap only where the plan allows it, after a head start, and where both jobs fit', () => {
  expect(shouldRelease([at(small, 'client', 2)], { ...small, pace: 'overlap' }, pool)).toBe(true);
  expect(shouldRelease([at(small, 'client', 0.2)], { ...small, pace: 'overlap' }, pool)).toBe(false);
  expect(shouldRelease([at(small, 'client', 2)], { ...large, pace: 'overlap' }, pool)).toBe(false);
});

test('the next job goes shortly before the last full wave ends', () => {
  expect(shouldRelease([mapping(large, 100, 40, 20, 0.95)], small, pool)).toBe(false);
  expect(shouldRelease([mapping(large, 100, 80, 20, 0.3)], small, pool)).toBe(false);
  expect(shouldRelease([mapping(large, 100, 80, 20, 0.9)], small, pool)).toBe(true);
  expect(shouldRelease([mapping(large, 100, 40, 20, 0.3)], { ...small, pace: 'early' }, pool)).toBe(true);
});

test('a job goes sooner under FIFO, where it cannot take containers from the one before', () => {
  const lastWave = [mapping(large, 100, 80, 20, 0.4)];
  expect(shouldRelease(lastWave, small, pool)).toBe(true);
  expect(shouldRelease(lastWave, small, { ...pool, sharing: 'fair' })).toBe(false);
});

test('room is kept for reducers that are about to be asked for', () => {
  const wide = job('wide', 20, 60, 30, 600);
  expect(shouldRelease([mapping(wide, 20, 0, 20, 0.66)], small, pool)).toBe(false);
});

test('live counts overrule the profile', () => {
  expect(shouldRelease([mapping(large, 3, 0, 3, 0)], small, pool)).toBe(true);
  expect(shouldRelease([mapping(small, 500, 0, 20, 0)], small, pool)).toBe(false);
});

test('a running limit leaves room for others', () => {
  expect(shouldRelease([at({ ...large, maps: { ...large.maps, runningLimit: 5 } }, 'accepted')], small, pool)).toBe(
    true,
  );
});

test('an ApplicationMaster that does not answer is taken to follow its profile', () => {
  expect(shouldRelease([at(large, 'running', 30)], small, pool)).toBe(false);
  expect(shouldRelease([at(large, 'running', 295)], small, pool)).toBe(true);
});

test('an application that never starts stops holding others back', () => {
  expect(shouldRelease([at(large, 'accepted', 60)], small, pool)).toBe(false);
  expect(shouldRelease([at(large, 'accepted', 600)], small, pool)).toBe(true);
});

test('jobs of unknown size do not wait for each other', () => {
  const unknown = { ...small, guessed: true };
  expect(shouldRelease([mapping(unknown, 500, 0, 20, 0)], unknown, { ...pool, othersMb: pool.capacityMb })).toBe(true);
});

test('a shell step goes at once, up to the limit on drivers', () => {
  expect(shouldRelease([at(large, 'client')], shellStep('s', 1), pool)).toBe(true);
  expect(shouldRelease([at(large, 'client')], shellStep('s', 1), { ...pool, maxRunning: 1 })).toBe(false);
});

test('a job passes one that is about to be ready only if both fit', () => {
  const overlapping = (base: PlanJob) => ({ ...base, pace: 'early' as const });
  expect(shouldRelease([], overlapping(large), pool, [small])).toBe(false);
  expect(shouldRelease([], overlapping(small), pool, [large])).toBe(false);
  expect(shouldRelease([], overlapping(small), pool, [small])).toBe(true);
});

test('a job is about to end in the last seconds of its last wave, or of its driver', () => {
  const jobs = {
    lastSeconds: mapping(large, 100, 80, 20, 0.95),
    exiting: at(large, 'ending', 1),
    stepEnding: at(shellStep('s', 60), 'client', 58),
    lastWave: mapping(large, 100, 80, 20, 0.2),
    earlierWave: mapping(large, 100, 40, 20, 0.95),
    reducersToCome: mapping(job('r', 20, 60, 1, 1), 20, 0, 20, 0.66),
    accepted: at(small, 'accepted'),
    stepBegun: at(shellStep('s', 60), 'client', 5),
    overdue: at(large, 'ending', 600),
    unknown: { ...mapping(large, 100, 80, 20, 0.95), guessed: true },
  };
  expect(Object.keys(jobs).filter((name) => isAboutToEnd(jobs[name], pool))).toEqual([
    'lastSeconds',
    'exiting',
    'stepEnding',
  ]);
});
