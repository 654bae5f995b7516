import type { PastRun } from '../../src/profiling/past-run.ts';

let count = 0;

/** A job that succeeded, with whatever the test cares about laid over it. */
export function pastRun(overrides: Partial<PastRun> = {}): PastRun {
  const jobId = overrides.jobId ?? `job_1700000000000_${String(++count).padStart(4, '0')}`;
  return {
    jobId,
    name: 'job',
    user: 'etl',
    queue: 'default',
    succeeded: true,
    uberized: false,
    tags: [],
    submittedAt: 1_000_000,
    startedAt: 1_005_000,
    finishedAt: 1_100_000,
    maps: { tasks: 10, meanSeconds: 23 },
    reduces: { tasks: 2, meanSeconds: 13 },
    inputPaths: [],
    outputPaths: [],
    fingerprint: jobId,
    ...overrides,
  };
}
