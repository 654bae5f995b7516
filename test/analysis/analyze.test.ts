import { describe, expect, test } from 'vitest';
import { analyzeNights } from '../../src/analysis/analyze.ts';
import { groupIntoNights } from '../../src/analysis/nights.ts';
import { dependenciesOf, submissionsOf } from '../../src/analysis/submission.ts';
import { analysisText } from '../../src/analysis/text.ts';
import type { PastRun } from '../../src/profiling/past-run.ts';
import { pastRun } from '../support/past-run.ts';

const [hour, day] = [3600, 86_400];
const overheads = {
  clientSeconds: 2,
  masterStartSeconds: 5,
  containerGapSeconds: 0,
  commitSeconds: 0,
  shuffleBytesPerSecond: 1e8,
};
const sizes = { capacityMb: 24_000, masterLimitMb: 8000, othersMb: 0, containerMb: 1000, masterMb: 1000 };
const pool = { ...sizes, sharing: 'fifo' as const, siteSlowStart: 0.05, maxRunning: 16, overheads };

/** Two maps of 100 s after a 5 s start, so it takes 105 s on a pool with room. */
const job = (name: string, at: number, more: Partial<PastRun> = {}) =>
  pastRun({
    jobId: name,
    name,
    submittedAt: at * 1000,
    finishedAt: (at + 105) * 1000,
    maps: { tasks: 2, meanSeconds: 100 },
    reduces: { tasks: 0, meanSeconds: 0 },
    inputPaths: ['/raw'],
    outputPaths: [`/dw/${name}`],
    ...more,
  });

const nightsOf = (runs: PastRun[]) => groupIntoNights(runs, 3 * hour * 1000);
const analyze = (runs: PastRun[], more = {}) =>
  analyzeNights(nightsOf(runs), { pool, clusterMb: 24_000, ignoreClock: false, ...more });
const names = (runs: PastRun[]) => nightsOf(runs).map((night) => night.runs.map((run) => run.name).join(''));

describe('nights', () => {
  test('run across midnight, and leave out a small daytime query', () => {
    const query = job('q', 1.5 * day, { maps: { tasks: 1, meanSeconds: 5 } });
    expect(names([job('c', 2 * day), job('a', day - hour), job('b', day + hour), query])).toEqual(['ab', 'c']);
  });

  test('on a cluster that never rests are a day long', () => {
    const runs = Array.from({ length: 72 }, (_, index) => job('x', index * hour + (index % 24 === 0 ? 600 : 0)));
    expect(names(runs).map((night) => night.length)).toEqual([24, 24, 24]);
  });
});

describe('dependencies', () => {
  const edges = (runs: PastRun[]) => Object.fromEntries(dependenciesOf(submissionsOf(nightsOf(runs)[0])));

  test('follow paths, and a shared input orders nothing', () => {
    const runs = [job('a', 0), job('b', 110), job('c', 220, { inputPaths: ['hdfs://nn/dw/a/part-*'] })];
    expect(edges(runs)).toEqual({ c: ['a'] });
  });

  test('are not drawn between jobs that overlapped', () => {
    expect(edges([job('a', 0), job('b', 50, { inputPaths: ['/dw'] })])).toEqual({});
  });

  test('keep the order around a job that shows no output', () => {
    expect(edges([job('a', 0), job('b', 110, { outputPaths: [] }), job('c', 220)])).toEqual({ b: ['a'], c: ['b'] });
  });
});

describe('the analysis', () => {
  const serial = [job('a', 0), job('b', 107), job('c', 214)];

  test('replays a serial script as serial, and plans its independent jobs side by side', () => {
    const [night] = analyze(serial).nights;
    expect(night.actual.makespanSeconds).toBe(319);
    expect(night.replayed).toEqual(night.actual);
    expect(night.planned.makespanSeconds).toBeLessThan(120);
  });

  test('promises nothing for a true chain', () => {
    const chain = serial.map((run, index) => ({ ...run, inputPaths: serial[index - 1]?.outputPaths ?? [] }));
    expect(analyze(chain).nights[0].planned.makespanSeconds).toBeCloseTo(319);
  });

  test("carries the model's error down a chain and does not hide it behind the real start times", () => {
    const quicker = serial.map((run) => ({ ...run, maps: { tasks: 2, meanSeconds: 50 } }));
    const analysis = analyze(quicker);
    expect(analysis.nights[0].modelError).toBeCloseTo(-150 / 319);
    expect(analysisText({ ...analysis, user: 'etl', queue: 'q', capacityMb: 1, warnings: [] })).toContain(
      'far off on 1 night',
    );
  });

  test('holds no job back in a replay', () => {
    const wide = job('wide', 0, { maps: { tasks: 230, meanSeconds: 100 } });
    const [night] = analyze([wide, job('small', 1)], { pool: { ...pool, sharing: 'fair' } }).nights;
    const smallFinish = 2 * night.replayed.meanCompletionSeconds - night.replayed.makespanSeconds;
    expect(smallFinish).toBeCloseTo(205);
  });

  test('keeps start times set by the clock unless told otherwise', () => {
    const timed = [job('a', 0), job('b', hour)];
    expect(analyze(timed).nights[0].planned.makespanSeconds).toBeCloseTo(hour + 105);
    expect(analyze(timed, { ignoreClock: true }).nights[0].planned.makespanSeconds).toBeLessThan(120);
  });

  test('ranks the jobs to tune by what they would save', () => {
    const reducing = (name: string, meanSeconds: number, reduceInputGroups = 1e6) =>
      job(name, 0, { reduces: { tasks: 1, meanSeconds }, reduceInputGroups });
    const { candidates, nights } = analyze([
      reducing('less', 200),
      reducing('more', 900),
      reducing('one-key', 300, 1),
      job('maps', 0),
    ]);
    expect(candidates.map((candidate) => candidate.name)).toEqual(['more', 'less']);
    expect(nights[0].tuned.makespanSeconds).toBeLessThan(nights[0].planned.makespanSeconds / 2);
  });
});
