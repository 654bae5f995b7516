import { expect, test } from 'vitest';
import { propertiesFor } from '../../src/agent/attempt-properties.ts';
import { Forecaster } from '../../src/agent/forecaster.ts';
import { planBatch } from '../../src/planning/plan.ts';
import { beginAttempt, saveApplication, updateAttempt } from '../../src/store/attempts.ts';
import { savePastRun } from '../../src/store/history.ts';
import { jobsOfRun } from '../../src/store/jobs.ts';
import { poolOf } from '../planning/jobs.ts';
import { pastRun } from '../support/past-run.ts';
import { enqueue, scratchStore } from '../support/store.ts';

const key = 'mapreduce.job.running.map.limit';

/** Plans a job that has run once, with a planner that limits whatever it may to 12 maps. */
async function limitsOf({ typed = '', inject, site = {}, slots, given = {}, used }) {
  const db = scratchStore();
  const run = enqueue(db, { jobs: { scan: { run: `hadoop jar a.jar Scan ${typed} /out`, inject } } });
  const [job] = jobsOfRun(db, run.id);
  const { tag } = beginAttempt(db, job, { host: 'local', properties: given });
  saveApplication(db, tag, { id: 'application_1_1', state: 'succeeded', diagnostics: '' });
  updateAttempt(db, tag, { state: 'succeeded', finishedAt: 1 });
  savePastRun(db, pastRun({ jobId: 'job_1_1', maps: { tasks: 99, meanSeconds: 9, runningLimit: used } }));

  const view = { relearnOverheads() {}, site: () => site, queueOf: () => 'q', pool: () => poolOf(24) };
  const limited = (each) => (each.mayLimitMaps ? { ...each, maps: { ...each.maps, runningLimit: 12 } } : each);
  const solve = (request) => planBatch({ ...request, jobs: request.jobs.map(limited) });
  const pending = [{ ...job, id: 'scan', after: [], run: { ...run, slots } }];
  const [{ plan }] = (await new Forecaster({ db }, view, solve).forecast({ pending, live: [] })).placements;
  const set = propertiesFor({ spec: job.spec, plan, slots, tags: [] })[key];
  return { set, modelled: plan.shape.maps.runningLimit };
}

test.each([
  ['no limit of its own', {}, '12', 12],
  ['only our limit last night', { given: { [key]: '16' }, used: 16 }, '12', 12],
  ['a limit in its driver', { used: 5 }, undefined, 5],
  ['a driver that overrode our limit', { given: { [key]: '16' }, used: 5 }, undefined, 5],
  ['a typed limit', { typed: `-D${key}=4` }, undefined, 4],
  ['a typed 0, for no limit', { typed: `-D${key}=0` }, undefined, 0],
  ["the site's limit", { site: { mapLimit: 3 } }, undefined, 3],
  ['a slot split', { slots: { map: 20, reduce: 4 } }, '20', 20],
  ['inject: args', { inject: 'args' }, undefined, undefined],
])('the limit on running maps of a job with %s', async (_, night, set, modelled) => {
  expect(await limitsOf(night)).toEqual({ set, modelled });
});
