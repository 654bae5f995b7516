import { expect, test, vi } from 'vitest';
import { fetchHistory } from '../../src/agent/history-sync.ts';
import { recentPastRuns } from '../../src/store/history.ts';
import { jobsOfRun, updateJob } from '../../src/store/jobs.ts';
import { getSetting } from '../../src/store/settings.ts';
import { pastRun } from '../support/past-run.ts';
import { enqueue, scratchStore } from '../support/store.ts';

const { signal } = new AbortController();

function connections(finishHours: number[]) {
  const runs = finishHours.map((hour) => pastRun({ jobId: `${hour}`, finishedAt: hour * 3_600_000 }));
  const jobHistory = {
    listJobs: vi.fn(async () => runs),
    pastRun: async (id) => runs.find(({ jobId }) => jobId === id),
  };
  return { db: scratchStore(), cluster: { jobHistory } };
}

test('last night is fetched apart from the rest, from one listing', async () => {
  const site = connections([10, 70, 100]);
  const stored = () => recentPastRuns(site.db, 9).map(({ jobId }) => jobId);
  const { lastNight, all } = fetchHistory(site, signal);
  await lastNight;
  expect(stored()).toEqual(['100', '70']);
  await all;
  expect(stored()).toEqual(['100', '70', '10']);
  expect(site.cluster.jobHistory.listJobs).toHaveBeenCalledOnce();
});

test.each([
  [{ guessed: true }, 1],
  [undefined, 1],
  [{ basis: '3 past runs' }, 0],
])('new history for a waiting job with the plan %j asks for %i new plans', async (plan, plans) => {
  const site = connections([10]);
  const [job] = jobsOfRun(site.db, enqueue(site.db, { jobs: { a: 'hadoop jar a.jar' } }).id);
  updateJob(site.db, job.id, { plan });
  const version = () => getSetting(site.db, 'queueVersion') ?? 0;
  const before = version();
  await fetchHistory(site, signal).all;
  await fetchHistory(site, signal).all;
  expect(version() - before).toBe(plans);
});
