import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { phaseAtCount } from '../../src/tuning/advise.ts';
import { advise, elbow, nights, signature, simulatedRun } from './jobs.ts';

const countOf = (request) => advise(request).reduces.tasks;
const between = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map((value) => value / 100);
const anyJob = fc.record({
  work: between(1.5, 4.7).map((power) => 10 ** power),
  hot: fc.oneof(fc.constant(0), between(0, 0.9)),
  cost: between(1, 10),
  crowding: fc.oneof(fc.constant(0), between(0, 2)),
  keys: fc.constantFrom(1e6, 1e6, 1, 6, 40),
});

describe('learning from runs', () => {
  const luck = fc.array(between(0.95, 1.05), { minLength: 4, maxLength: 4 });
  const cases = fc.sample(fc.tuple(anyJob, fc.constantFrom(8, 22, 100, 600), luck), { seed: 5, numRuns: 1000 });
  const fourthRunIsNearBest = ([job, containers, luck]) => {
    // Start-up and maps take 30 s, and Hadoop spends a little on each reducer.
    const runtime = (tasks) => 30 + simulatedRun(job, tasks).reduces.longestSeconds + 0.05 * tasks;
    const best = Math.min(...Array.from({ length: containers }, (_, index) => runtime(index + 1)));
    return runtime(nights(job, { containers }, luck)[3]) < 1.1 * best;
  };

  test('a job whose work divides evenly is within 10% of its best by the fourth run, despite noise', () => {
    const even = cases.filter(([job]) => job.hot === 0 && job.crowding === 0);
    expect(even.length).toBeGreaterThan(200);
    expect(even.filter((each) => !fourthRunIsNearBest(each))).toEqual([]);
  });

  test('so are nearly all jobs with hot keys, few keys or reducers that slow each other', () => {
    expect(cases.filter(fourthRunIsNearBest).length).toBeGreaterThan(960);
  });

  test('a small job whose reducer was slow to start keeps its count', () => {
    expect(nights({ work: 4, cost: 7 }, { grantSeconds: 1 })).toEqual([1, 1, 1, 1, 1, 1]);
  });

  test('steps are bounded, stop at the free containers, and settle', () => {
    expect(nights({ work: 2000 }, {})).toEqual([1, 10, 21, 21, 21, 21]);
  });

  test('where containers come one a second, it stops at the count whose launch costs what it saves', () => {
    expect(nights({ work: 160 }, {}).at(-1)).toBeGreaterThan(18);
    expect(nights({ work: 160 }, { grantSeconds: 1 })).toEqual([1, 9, 9, 9, 9, 9]);
  });

  test('a skewed job gives back the reducers that it cannot use', () => {
    const job = { work: 200, hot: 0.85 };
    expect(Math.max(...nights(job, {}).slice(2))).toBeLessThanOrEqual(4);
    const advice = advise({ runs: [simulatedRun(job, 20)], untuned: { tasks: 20, meanSeconds: 12 } });
    expect(advice.reduces.tasks).toBeLessThanOrEqual(4);
    expect(advice.reason).toContain('one reducer gets much of the work');
  });

  test('no job gets more reducers than it has keys', () => {
    expect(Math.max(...nights({ work: 900, keys: 1 }, {}))).toBe(1);
    expect(Math.max(...nights({ work: 900, keys: 3 }, {}))).toBe(3);
  });

  test('a light job keeps its one reducer until its input grows', () => {
    const runs = [simulatedRun({ work: 2 }, 1)];
    expect(countOf({ runs, inputBytes: 1e9 })).toBe(1);
    expect(countOf({ runs, inputBytes: 0 })).toBe(1);
    expect(countOf({ runs, inputBytes: 1e11 })).toBe(10);
  });

  test('the planned rule gives the efficient count, and choices up to the fast one', () => {
    const runs = [simulatedRun({ work: 400 }, 10), simulatedRun({ work: 400 }, 1)];
    const { reduces, choices, savedSeconds } = advise({ runs, rule: 'planned' });
    expect(reduces.tasks).toBe(countOf({ runs, rule: 'efficient' }));
    expect(choices[0].tasks).toBeGreaterThan(reduces.tasks);
    expect(choices.at(-1).tasks).toBe(countOf({ runs }));
    expect(savedSeconds).toBeGreaterThan(280);
  });

  test('runs from before the job changed are forgotten', () => {
    const before = { ...simulatedRun({ work: 1 }, 10), shuffleBytes: 1e6 };
    const runs = [{ ...simulatedRun({ work: 4000 }, 1), shuffleBytes: 1e9 }, before];
    expect(advise({ runs }).reduces.meanSeconds).toBeGreaterThan(150);
  });

  test('failed and uber runs teach nothing', () => {
    const run = simulatedRun({ work: 900 }, 1);
    expect(
      countOf({
        runs: [
          { ...run, succeeded: false },
          { ...run, uberized: true },
        ],
      }),
    ).toBe(1);
  });
});

describe('guards', () => {
  const runs = [simulatedRun({ work: 900 }, 1)];

  test('a job with no reducers gets none', () => {
    const samples = signature(elbow(900, 30, [1, 4, 16]));
    expect(advise({ samples, untuned: { tasks: 0, meanSeconds: 0 }, min: 3 })).toMatchObject({ reduces: { tasks: 0 } });
  });

  test('with experiments barred, only a count that has worked is given', () => {
    expect(advise({ runs, mayExperiment: false, rule: 'planned' })).toMatchObject({
      reduces: { tasks: 1 },
      choices: [],
    });
    expect(countOf({ runs: [simulatedRun({ work: 900 }, 10), ...runs], mayExperiment: false })).toBe(10);
  });

  test('a failed count is dropped with its neighbours, and a second ends the trials', () => {
    expect(countOf({ runs, failedCounts: [10] })).toBe(3);
    expect(countOf({ runs, failedCounts: [10, 3] })).toBe(1);
  });

  test("a signature's count that ran much slower is dropped", () => {
    const job = { work: 60, crowding: 8 };
    const samples = signature(elbow(900, 200, [1, 4, 16]));
    const advice = advise({ samples, runs: [simulatedRun(job, 16), simulatedRun(job, 1)] });
    expect(advice.reduces.tasks).toBeLessThan(5);
    expect(advice.reason).toContain('dropped as failed or slow: 16');
  });

  test('every count is whole, within its bounds and has finite times', () => {
    const count = fc.integer({ min: 1, max: 300 });
    const request = fc.record({
      runs: fc.array(
        fc.tuple(anyJob, count).map(([job, tasks]) => simulatedRun(job, tasks)),
        { maxLength: 5 },
      ),
      samples: fc
        .array(fc.tuple(count, between(1, 5000)), { maxLength: 5 })
        .map((points) => signature(points, { inputBytes: 1e9 })),
      inputBytes: fc.constantFrom(undefined, 0, 1, 1e9, 1e12),
      failedCounts: fc.array(count, { maxLength: 2 }),
      containers: fc.nat(400),
      rule: fc.constantFrom('planned', 'efficient', 'fast'),
      min: fc.integer({ min: 1, max: 8 }),
      max: fc.integer({ min: 8, max: 90 }),
      mayExperiment: fc.boolean(),
    });
    fc.assert(
      fc.property(request, (request) => {
        const { reduces, choices, savedSeconds } = advise(request);
        expect(savedSeconds).not.toBeNaN();
        for (const { tasks, meanSeconds, longestSeconds } of [reduces, ...choices]) {
          expect(Number.isInteger(tasks) && tasks >= request.min && tasks <= request.max).toBe(true);
          expect(meanSeconds > 0 && longestSeconds >= meanSeconds && longestSeconds < Infinity).toBe(true);
        }
      }),
      { seed: 5, numRuns: 500 },
    );
  });
});

describe('signatures', () => {
  const small = signature(elbow(2550, 90, [1, 5, 10, 20, 40]), { inputBytes: 1e11, clusterMb: 12288 });
  const large = signature(elbow(31008, 773, [10, 20, 40, 160]), { inputBytes: 1e12, clusterMb: 12288 });
  const efficient = (request) => advise({ samples: [...small, ...large], rule: 'efficient', ...request });

  test('one gives its count with no history, at the size measured and between sizes', () => {
    expect([1e11, 3e11, 1e12].map((inputBytes) => efficient({ inputBytes }).reduces.tasks)).toEqual([11, 16, 24]);
    expect(efficient({ inputBytes: 1e15 }).reduces.tasks).toBe(48);
    expect(efficient({ inputBytes: 1e11 }).savedSeconds).toBeCloseTo(2550 - 2550 / 11, -1);
  });

  test('one goes stale when the cluster changes size', () => {
    const advice = efficient({ clusterMb: 40000 });
    expect(advice.reduces.tasks).toBe(1);
    expect(advice.reason).toContain('stale: the cluster has changed size');
  });

  test('one goes stale when the job changes, but not when it only grows', () => {
    const then = { ...simulatedRun({ work: 2500, inputBytes: 1e11 }, 11), finishedAt: 1500 };
    const now = (job) => ({ runs: [{ ...simulatedRun(job, 11), finishedAt: 9000 }, then] });
    expect(efficient(now({ work: 300, inputBytes: 1e11 })).reason).toContain('stale: the job behaves differently');
    expect(efficient(now({ work: 25000, inputBytes: 1e12 })).reason).toBe('from its signature');
  });

  test('a signature of maps sets no reducers', () => {
    expect(countOf({ samples: signature(elbow(900, 30, [1, 4, 16]), { tuned: 'maps' }) })).toBe(1);
  });
});

test('a fixed count shares out the work that the job would have tonight', () => {
  const untuned = { tasks: 1, meanSeconds: 203, containerMb: 512 };
  expect(phaseAtCount([], untuned, 10)).toEqual({ tasks: 10, meanSeconds: 23, longestSeconds: 23, containerMb: 512 });
  const job = { work: 100, hot: 0.5 };
  const phase = phaseAtCount([simulatedRun(job, 4), simulatedRun(job, 1)], untuned, 10);
  expect(phase.longestSeconds).toBeGreaterThan(105);
  expect(phase.meanSeconds).toBeLessThan(27);
  expect(phaseAtCount([], untuned, 0).tasks).toBe(0);
});
