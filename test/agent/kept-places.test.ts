import { afterEach, expect, test, vi } from 'vitest';
import { KeptPlaces } from '../../src/agent/kept-places.ts';
import { jobsOfRun, moveJob, updateJob } from '../../src/store/jobs.ts';
import { job, poolOf, usualDelays } from '../planning/jobs.ts';
import { enqueue, scratchStore } from '../support/store.ts';

const pool = poolOf(21, { overheads: usualDelays });

afterEach(() => vi.useRealTimers());

/** `child` waits for `parent`, which is ending, and is planned before `passer`. */
function night(childAfter = ['parent']) {
  const db = scratchStore();
  const run = 'hadoop jar a.jar';
  const { id } = enqueue(db, { jobs: { parent: run, other: run, child: { run, after: childAfter }, passer: run } });
  const [parent, , child, passer] = jobsOfRun(db, id).map((each, rank) => {
    updateJob(db, each.id, { rank, queue: 'q' });
    return { ...each, rank, queue: 'q' };
  });
  moveJob(db, parent.id, 'running');
  const live = [{ job: job(`${parent.id}`, 1, 1, 0, 0, { progress: { stage: 'ending', secondsInStage: 0 } }) }];
  const places = new KeptPlaces(db);
  return { db, child, kept: () => places.before(passer, live, pool).map(({ name }) => Number(name)) };
}

test('a place is kept while the parent ends, but not for ever', () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { child, kept } = night();
  expect(kept()).toEqual([child.id]);
  vi.setSystemTime(Date.now() + 5000);
  expect(kept()).toEqual([child.id]);
  vi.setSystemTime(Date.now() + 60_000);
  expect(kept()).toEqual([]);
});

test('no place is kept for a job that has another parent to wait for', () => {
  expect(night(['parent', 'other']).kept()).toEqual([]);
});

test.each([{ held: 1 }, { awaitsPaths: 1 }, { notBefore: 9e12 }, { rank: 9 }, { queue: 'elsewhere' }])(
  'nor for one with %j',
  (changes) => {
    const { db, child, kept } = night();
    updateJob(db, child.id, changes);
    expect(kept()).toEqual([]);
  },
);
