import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { estimateUnseen, learnOverheads, poolOf, shapeFromRuns } from '../../src/profiling/profile.ts';
import { pastRun } from '../support/past-run.ts';

const gib = 1024 ** 3;
const withMaps = (meanSeconds: number, more = {}) => [pastRun({ maps: { tasks: 10, meanSeconds }, ...more })];

describe('shapeFromRuns', () => {
  test('one odd night does not count', () => {
    expect(shapeFromRuns([withMaps(500), withMaps(20), withMaps(22)])?.maps.meanSeconds).toBe(22);
  });

  test('only the last seven runs count', () => {
    const attempts = [...Array(4).fill(withMaps(50)), ...Array(30).fill(withMaps(20))];
    expect(shapeFromRuns(attempts)?.maps.meanSeconds).toBe(50);
  });

  test('failed and uber runs are left out', () => {
    const useless = [withMaps(1, { succeeded: false }), withMaps(2, { uberized: true }), []];
    expect(shapeFromRuns(useless)).toBeUndefined();
    expect(shapeFromRuns([...useless, withMaps(20)])?.maps.meanSeconds).toBe(20);
  });

  test('twice the input is twice the maps, and twice the work in each reducer', () => {
    expect(shapeFromRuns([[pastRun({ inputBytes: gib, shuffleBytes: 100 })]], 2 * gib)).toMatchObject({
      maps: { tasks: 20, meanSeconds: 23 },
      reduces: { tasks: 2, meanSeconds: 23 },
      shuffleBytes: 200,
    });
  });

  test('a small file that grows is still one map', () => {
    const run = pastRun({ inputBytes: 1000, maps: { tasks: 1, meanSeconds: 4 } });
    expect(shapeFromRuns([[run]], 5000)?.maps).toMatchObject({ tasks: 1, meanSeconds: 8 });
  });

  test.each([
    [0, gib],
    [gib, 0],
    [undefined, gib],
    [gib, undefined],
  ])('an input of %s then and %s now scales nothing', (then, now) => {
    expect(shapeFromRuns([[pastRun({ inputBytes: then })]], now)).toEqual(shapeFromRuns([[pastRun()]]));
  });

  test("the reduce phase is that of the newest run's count", () => {
    const attempts = [8, 1, 1].map((tasks) => [pastRun({ reduces: { tasks, meanSeconds: 80 / tasks } })]);
    expect(shapeFromRuns(attempts)?.reduces).toMatchObject({ tasks: 8, meanSeconds: 10 });
  });

  test("a driver's jobs add up, with the time between them but no queue wait", () => {
    const first = pastRun({ submittedAt: 0, lastTaskAt: 50_000 });
    const second = pastRun({ submittedAt: 54_000, masterStartedAt: 900_000, startedAt: 902_000 });
    expect(shapeFromRuns([[second, first]])).toMatchObject({
      maps: { tasks: 20, meanSeconds: 23, longestSeconds: 46 },
      offClusterSeconds: 9,
    });
  });

  test('any history gives whole counts and finite times', () => {
    const phase = fc.record({ tasks: fc.nat(5000), meanSeconds: fc.double({ min: 0, max: 1e4, noNaN: true }) });
    const size = fc.option(fc.nat(), { nil: undefined });
    const run = fc.record({ maps: phase, reduces: phase, inputBytes: size }).map(pastRun);
    fc.assert(
      fc.property(fc.array(fc.array(run, { minLength: 1 }), { minLength: 1 }), size, (attempts, inputBytes) => {
        const { maps, reduces } = shapeFromRuns(attempts, inputBytes)!;
        for (const { tasks, meanSeconds } of [maps, reduces]) {
          expect(Number.isInteger(tasks) && tasks >= 0 && Number.isFinite(meanSeconds) && meanSeconds >= 0).toBe(true);
        }
      }),
      { seed: 3 },
    );
  });
});

describe('estimateUnseen', () => {
  test('is the stated shape when nothing is known', () => {
    expect(estimateUnseen([])).toEqual({
      maps: { tasks: 10, meanSeconds: 30 },
      reduces: { tasks: 1, meanSeconds: 30 },
    });
  });

  test('is the median of the known jobs, with a map for each split of its input', () => {
    const known = [0, 2, 4, 900].map((n) => ({
      maps: { tasks: n, meanSeconds: n },
      reduces: { tasks: n, meanSeconds: 1 },
    }));
    expect(estimateUnseen(known).maps).toEqual({ tasks: 4, meanSeconds: 4 });
    expect(estimateUnseen(known, gib).maps).toEqual({ tasks: 8, meanSeconds: 4 });
  });
});

describe('learnOverheads', () => {
  test("an ApplicationMaster's slow launch counts, and a queue that was always full teaches nothing", () => {
    const launchedAfter = (seconds: number) =>
      learnOverheads(
        [pastRun({ submittedAt: 0, masterStartedAt: seconds * 1000, startedAt: seconds * 1000 + 1000 })],
        [],
      );
    expect(launchedAfter(12).masterStartSeconds).toBe(13);
    expect(launchedAfter(300).masterStartSeconds).toBe(learnOverheads([], []).masterStartSeconds);
  });

  const ran = (queueSeconds: number) => {
    const masterStartedAt = (queueSeconds + 3) * 1000;
    const times = { submittedAt: 0, masterStartedAt, startedAt: masterStartedAt + 2000 };
    return pastRun({ ...times, lastTaskAt: 999_000, finishedAt: 1_000_000, containerGapSeconds: 1 + queueSeconds });
  };

  test('keeps the wait in the queue out, even when most jobs waited', () => {
    expect(
      learnOverheads(
        [ran(0), ran(300), ran(600)],
        [2, 3, 40].map((seconds) => ({ clientSeconds: seconds, exitSeconds: seconds / 2 })),
      ),
    ).toMatchObject({
      exitSeconds: 1.5,
      clientSeconds: 3,
      masterStartSeconds: 5,
      containerGapSeconds: 1,
      commitSeconds: 1,
    });
  });

  test('learns the copy rate from large shuffles only', () => {
    const copied = (shuffleBytes: number) => learnOverheads([pastRun({ shuffleBytes, copySeconds: 4 })], []);
    expect(copied(2 * gib).shuffleBytesPerSecond).toBe(gib / 4);
    expect(copied(1000).shuffleBytesPerSecond).toBe(learnOverheads([], []).shuffleBytesPerSecond);
  });
});

describe('poolOf', () => {
  const site = { queue: 'q', mapMb: 1000, reduceMb: 1000, masterMb: 2000, slowStart: 0.05, reduces: 1, tags: [] };
  const pool = (clusterUsedMb: number, ourUsedMb: number) => {
    const sizes = { nodes: 4, clusterMb: 100_000, clusterUsedMb, capacityMb: 40_000, masterLimitMb: 4000 };
    const capacity = { queue: 'q', scheduler: 'capacity', sharing: 'fifo', ...sizes } as const;
    return poolOf(capacity, site, learnOverheads([], []), ourUsedMb, 16);
  };

  test('other tenants count only once they have filled the rest of the cluster', () => {
    expect(pool(90_000, 30_000).othersMb).toBe(0);
    expect(pool(90_000, 20_000).othersMb).toBe(10_000);
  });

  test('a full cluster leaves room to plan one job', () => expect(pool(100_000, 0).othersMb).toBe(37_000));
});
