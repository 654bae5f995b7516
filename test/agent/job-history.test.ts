import { expect, test } from 'vitest';
import { lastLaunchOf, pastOf, recentDriverTimes } from '../../src/agent/job-history.ts';
import { commandBatch, resolveBatch } from '../../src/batch/resolve.ts';
import { prepareCalibration } from '../../src/calibration/prepare.ts';
import { beginAttempt, saveApplication, updateAttempt } from '../../src/store/attempts.ts';
import { savePastRun } from '../../src/store/history.ts';
import { jobsOfRun, moveJob, updateJob } from '../../src/store/jobs.ts';
import { enqueueRun } from '../../src/store/runs.ts';
import { pastRun } from '../support/past-run.ts';
import { scratchStore } from '../support/store.ts';

function launchedJob() {
  const db = scratchStore();
  const batch = resolveBatch(commandBatch(['hadoop', 'jar', 'a.jar', '/out'], { name: 'scan' }), [], { startAt: 0 });
  const [job] = jobsOfRun(db, enqueueRun(db, batch, { kind: 'command' }).run.id);
  const { tag, createdAt } = beginAttempt(db, job, { host: 'local', properties: {} });
  return { db, job, tag, createdAt };
}

test("a past run has the input size that was measured for it, and otherwise Hadoop's count of bytes read", () => {
  const { db, job, tag } = launchedJob();
  saveApplication(db, tag, { id: 'application_1_1', state: 'succeeded', diagnostics: '' });
  updateAttempt(db, tag, { state: 'succeeded', finishedAt: 1 });
  savePastRun(db, pastRun({ jobId: 'job_1_1', inputBytes: 5e6 }));

  expect(pastOf(db, job).launches[0][0].inputBytes).toBe(5e6);
  updateJob(db, job.id, { plan: { inputBytes: 9e9 } });
  expect(pastOf(db, job).launches[0][0].inputBytes).toBe(9e9);
});

test("other runs of the command make up a week, with their sizes put on the measured one's scale", () => {
  const { db, job, tag } = launchedJob();
  const save = (night: number, rest = {}) =>
    savePastRun(
      db,
      pastRun({ jobId: `job_1_${night}`, finishedAt: night, inputBytes: night, outputPaths: ['/out'], ...rest }),
    );
  for (const night of [1, 2, 3, 4, 5, 6, 7, 10]) save(night);
  save(8, { succeeded: false });
  save(9, { tags: [`${tag}-of-another-job`] });
  saveApplication(db, tag, { id: 'application_1_10', state: 'succeeded', diagnostics: '' });
  updateAttempt(db, tag, { state: 'succeeded', finishedAt: 10 });
  updateJob(db, job.id, { plan: { inputBytes: 1000 } });

  const { launches } = pastOf(db, job);
  expect(launches.map(([run]) => run.inputBytes)).toEqual([1000, 700, 600, 500, 400, 300, 200]);
  expect(lastLaunchOf(db, job)).toEqual(launches[0]);
});

test.each([0, 600_000, -600_000])(
  "a driver's start and exit are timed right with the cluster's clock %i ms off",
  (skew) => {
    const { db, tag, createdAt } = launchedJob();
    const [startedAt, finishedAt] = [createdAt + skew + 3000, createdAt + skew + 60_000];
    saveApplication(db, tag, { id: 'application_1_1', state: 'succeeded', diagnostics: '', startedAt, finishedAt });
    updateAttempt(db, tag, { state: 'succeeded', clusterCreatedAt: createdAt + skew, finishedAt: createdAt + 62_000 });
    expect(recentDriverTimes(db)).toEqual([{ clientSeconds: 3, exitSeconds: 2 }]);
  },
);

test("three failures in a row do not hide a driver's several jobs from calibration", async () => {
  const { db, job, tag } = launchedJob();
  for (const id of [1, 2]) {
    saveApplication(db, tag, { id: `application_1_${id}`, state: 'succeeded', diagnostics: '' });
    savePastRun(db, pastRun({ jobId: `job_1_${id}` }));
  }
  updateAttempt(db, tag, { state: 'succeeded', finishedAt: 1 });
  for (let failures = 0; failures < 3; failures++) {
    moveJob(db, job.id, 'waiting');
    updateAttempt(db, beginAttempt(db, job, { host: 'local', properties: {} }).tag, { state: 'failed', finishedAt: 2 });
  }
  const batch = { name: job.key.split('/')[0] };
  await expect(prepareCalibration({ db }, batch, job.spec, { repeats: 1 })).rejects.toThrow('launches several jobs');
});
