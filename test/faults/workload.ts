import type { Random } from './random.ts';

export const retries = 2;

/** What each does is in the driver, `hadoop`. One that hangs is stopped by its timeout, the only cause for a kill. */
const kinds = { plain: 5, flaky: 2, 'two-jobs': 1, 'exits-zero': 1, untagged: 1, 'untagged-exits-zero': 1, hangs: 1 };

export interface PlannedJob {
  name: string;
  kind: string;
  after?: string;
}

export function nextBatch(random: Random, name: string, pace: { jobs: number; jobMs: number; timeoutSeconds: number }) {
  const dealt = random.deal(kinds);
  const jobs: PlannedJob[] = [];
  const entries = {};
  for (let number = 0; number < pace.jobs; number++) {
    const kind = dealt.next().value;
    const after = number > 0 && random.between(1, 5) === 1 ? random.pick(jobs).name : undefined;
    const job = { name: `${name}-${number}`, kind, after };
    const milliseconds = kind === 'hangs' ? 3_600_000 : random.between(pace.jobMs / 10, pace.jobMs);
    jobs.push(job);
    entries[job.name] = {
      run: `hadoop jar faults.jar Driver ${job.name}`,
      env: { KIND: kind, LASTS: milliseconds / 1000 },
      after,
      ...(kind === 'hangs' && { timeout: `${pace.timeoutSeconds}s`, retries: 0 }),
    };
  }
  return { jobs, file: { retries, retry_delay: '0.1s', jobs: entries } };
}
