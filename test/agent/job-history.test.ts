import { expect, test } from 'vitest';
import { pastOf, recentDriverTimes } from '../../src/agent/job-history.ts';
import { commandBatch, resolveBatch } from '../../src/batch/resolve.ts';
import { beginAttempt, saveApplication, updateAttempt } from '../../src/store/attempts.ts';
import { savePastRun } from '../../src/store/history.ts';
import { jobsOfRun, updateJob } from '../../src/store/jobs.ts';
import { enqueueRun } from '../../src/store/runs.ts';
import { scratchStore } from '../support/store.ts';

function launchedJob() {
  const db = scratchStore();
  const batch = resolveBatch(commandBatch(['hadoop', 'jar', 'a.jar'], { name: 'scan' }), [], { startAt: 0 });
  const [job] = jobsOfRun(db, enqueueRun(db, batch, { kind: 'command' }).run.id);
  const { tag, createdAt } = beginAttempt(db, job, { host: 'local', properties: {} });
  return { db, job, tag, createdAt };
}

test("a past run has the input size that was measured for it, and otherwise Hadoop's count of bytes read", () => {
  const { db, job, tag } = launchedJob();
  saveApplication(db, tag, { id: 'application_1_1', state: 'succeeded', diagnostics: '' });
  updateAttempt(db, tag, { state: 'succeeded', finishedAt: 1 });
  const paths = { inputPaths: [], outputPaths: [] };
  savePastRun(db, { jobId: 'job_1_1', finishedAt: 1, reduces: { tasks: 1 }, inputBytes: 5e6, ...paths });

  expect(pastOf(db, job).launches[0][0].inputBytes).toBe(5e6);
  updateJob(db, job.id, { plan: { inputBytes: 9e9 } });
  expect(pastOf(db, job).launches[0][0].inputBytes).toBe(9e9);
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
