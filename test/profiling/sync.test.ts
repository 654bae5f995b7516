import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { AuthenticationError, UnreachableError } from '../../src/errors.ts';
import { syncHistory } from '../../src/profiling/sync.ts';
import { openStore } from '../../src/store/database.ts';
import {
  pastRunsById,
  pastRunsOfCommand,
  prunePastRuns,
  recentPastRuns,
  savePastRun,
} from '../../src/store/history.ts';
import { scratchDirectory } from '../support/cli.ts';
import { pastRun } from '../support/past-run.ts';

const hour = 3_600_000;
const options = { clusterMb: 8192 };

afterEach(() => vi.useRealTimers());

function newStore() {
  const db = openStore(scratchDirectory());
  onTestFinished(() => void db.close());
  return db;
}

/** Job N finished at hour N. `answer` may hide a job or throw. */
function server(jobs: number, answer: (job: number) => boolean = () => true) {
  const finishTimes = Array.from({ length: jobs }, (_, job) => job * hour);
  const fetched: number[] = [];
  return {
    finishTimes,
    fetched,
    outcome: async () => undefined,
    listJobs: async (from: number) =>
      finishTimes
        .map((finishedAt, job) => ({ jobId: `${job}`, state: 'succeeded' as const, finishedAt }))
        .filter((job) => job.finishedAt >= from)
        .sort((a, b) => a.finishedAt - b.finishedAt),
    pastRun: async (jobId: string) => {
      fetched.push(Number(jobId));
      return answer(Number(jobId)) ? pastRun({ jobId, finishedAt: finishTimes[jobId] }) : undefined;
    },
  };
}

test('fetches the newest first, then only what is new, late arrivals included', async () => {
  const [db, history] = [newStore(), server(3)];
  expect(await syncHistory(db, history, options)).toBe(3);
  expect(await syncHistory(db, history, options)).toBe(0);
  history.finishTimes.push(1.5 * hour, 9 * hour);
  expect(await syncHistory(db, history, options)).toBe(2);
  expect(history.fetched).toEqual([2, 1, 0, 4, 3]);
  expect(recentPastRuns(db, 1)).toMatchObject([{ jobId: '4', clusterMb: 8192 }]);
});

test('goes on after an abort with no job fetched twice', async () => {
  const abort = new AbortController();
  const [db, history] = [newStore(), server(120, (job) => (job === 60 && abort.abort(), true))];
  expect(await syncHistory(db, history, { ...options, signal: abort.signal })).toBe(60);
  expect(await syncHistory(db, history, options)).toBe(60);
  expect(history.fetched).toHaveLength(120);
});

test('leaves jobs outside the span for a later sync', async () => {
  const [db, history] = [newStore(), server(10)];
  expect(await syncHistory(db, history, { ...options, spanMs: 2 * hour })).toBe(3);
  expect(await syncHistory(db, history, options)).toBe(7);
});

test('asks five times for a job that never shows, with waits between', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const [db, history] = [newStore(), server(3, (job) => job !== 2)];
  expect(await syncHistory(db, history, options)).toBe(2);
  await syncHistory(db, history, options);
  expect(history.fetched).toEqual([2, 1, 0]);
  for (let round = 0; round < 10; round++) {
    vi.setSystemTime(Date.now() + hour);
    await syncHistory(db, history, options);
  }
  expect(history.fetched.filter((job) => job === 2)).toHaveLength(5);
});

test('a job that times out does not block the rest', async () => {
  const history = server(3, (job) => {
    if (job === 2) throw new UnreachableError('no answer');
    return true;
  });
  expect(await syncHistory(newStore(), history, options)).toBe(2);
});

test.each([UnreachableError, AuthenticationError])('an outage ends the sync and keeps what it had', async (Fault) => {
  const db = newStore();
  const history = server(100, (job) => {
    if (job < 90) throw new Fault('down');
    return true;
  });
  await expect(syncHistory(db, history, options)).rejects.toThrow(Fault);
  expect(recentPastRuns(db, 100)).toHaveLength(10);
  expect(history.fetched.length).toBeLessThanOrEqual(13);
});

test('stored runs are found by id and by command, and pruned by age', () => {
  const db = newStore();
  for (const day of [1, 3, 2]) {
    const [raw, clicks] = [`/raw/2027-01-0${day}`, `/dw/clicks/2027-01-0${day}`];
    savePastRun(db, pastRun({ jobId: `c${day}`, finishedAt: day, inputPaths: [raw], outputPaths: [clicks] }), 1);
    const rollup = { inputPaths: [clicks], outputPaths: ['/dw/rollup'], driverClass: 'a.Rollup' };
    savePastRun(db, pastRun({ jobId: `r${day}`, finishedAt: day, ...rollup }), 1);
  }
  const ids = (runs: { jobId: string }[]) => runs.map((run) => run.jobId);
  const runsOf = (line: string) =>
    ids(pastRunsOfCommand(db, { kind: 'command', words: `hadoop jar x.jar ${line}`.split(' ') }, 2));
  expect(runsOf('X /raw/2027-01-04 /dw/clicks/2027-01-04')).toEqual(['c3', 'c2']);
  expect(runsOf('X /dw/clicks/2027-01-04 /dw/rollup')).toEqual(['r3', 'r2']);
  expect(runsOf('a.Rollup 2027-01-04')).toEqual(['r3', 'r2']);
  expect(prunePastRuns(db, 2)).toBe(2);
  expect(ids(pastRunsById(db, ['r3', 'c1', 'c2']))).toEqual(['r3', 'c2']);
});
