import fc from 'fast-check';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { openStore } from '../../src/store/database.ts';
import { jobsOfRun, moveJob } from '../../src/store/jobs.ts';
import { getRun } from '../../src/store/runs.ts';
import { enqueue, scratchStore } from '../support/store.ts';

const size = 7;
const index = fc.nat(size - 1);

test('after any moves, a job is blocked exactly when one before it is, and the run ends when nothing waits', () => {
  const db = scratchStore();
  let batches = 0;
  const moves = fc.array(fc.tuple(index, fc.constantFrom('failed', 'succeeded', 'waiting')), { maxLength: 12 });
  fc.assert(
    fc.property(fc.array(fc.tuple(index, index), { maxLength: 12 }), moves, (pairs, steps) => {
      const after = (later) => [...new Set(pairs.filter(([a, b]) => b === later && a < b).map(([a]) => `j${a}`))];
      const specs = Array.from({ length: size }, (_, job) => [`j${job}`, { run: 'true', after: after(job) }]);
      const run = enqueue(db, { jobs: Object.fromEntries(specs) }, { name: `b${batches++}` });
      for (const [job, to] of steps) {
        const { id, state } = jobsOfRun(db, run.id)[job];
        if (state !== to) moveJob(db, id, to);

        const jobs = jobsOfRun(db, run.id);
        const stateOf = (name) => jobs.find((other) => other.name === name).state;
        for (const { spec, state } of jobs.filter(({ state }) => ['waiting', 'blocked'].includes(state))) {
          expect(state === 'blocked').toBe(spec.after.some((name) => ['failed', 'blocked'].includes(stateOf(name))));
        }
        expect(getRun(db, run.id).finishedAt === undefined).toBe(jobs.some(({ state }) => state === 'waiting'));
      }
    }),
    { seed: 2, numRuns: 300 },
  );
});

test('a finished job cannot be started without being sent back to wait', () => {
  const db = scratchStore();
  const [job] = jobsOfRun(db, enqueue(db, { jobs: { a: 'true' } }).id);
  moveJob(db, job.id, 'succeeded');
  expect(() => moveJob(db, job.id, 'running')).toThrow('night/a cannot go from succeeded to running');
});

test('a store from a newer warpbeam is refused', () => {
  const db = scratchStore();
  db.pragma('user_version = 999');
  expect(() => openStore(dirname(db.name))).toThrow('written by a newer warpbeam');
});
