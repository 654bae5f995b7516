import nock from 'nock';
import { describe, expect, test } from 'vitest';
import { AuthenticationError, UnreachableError } from '../../src/errors.ts';
import {
  jhs,
  jobsPath,
  onGet,
  recorded,
  recordedText,
  testCluster,
  useNock,
  versionsWith,
} from '../support/hadoop-rest.ts';
import { pageOf, recordedJobPages } from '../support/recorded-history.ts';

useNock();

const history = (more = {}) => testCluster(more).jobHistory!;
const pagesOf = (version = '3.4.2') => recordedJobPages(`test/fixtures/hadoop-${version}`);

/** `asked` fills with the pages that were requested. */
function pastRunFrom(pages: object, asked: string[] = [], otherwise?: (page: string) => object) {
  nock.cleanAll();
  nock(jhs)
    .persist()
    .get(/./)
    .reply((path) => {
      const { page } = pageOf(path);
      asked.push(page);
      const body = pages[page] ?? otherwise?.(page);
      return body ? [200, body] : [404];
    });
  return history().pastRun('job_1_0001');
}

function withConf(settings: Record<string, string>) {
  const pages = pagesOf();
  pages['/conf'].conf.property.push(...Object.entries(settings).map(([name, value]) => ({ name, value })));
  return pages;
}

describe.each(versionsWith('jhs-job'))('replies of Hadoop %s', (version) => {
  const { job } = recorded('jhs-job', version);
  const listed = { jobId: job.id, state: 'succeeded', finishedAt: job.finishTime };

  test('an empty list, a list of one and an outcome', async () => {
    for (const name of ['jhs-jobs-empty', 'jhs-jobs-one']) onGet(jhs, jobsPath).reply(200, recordedText(name, version));
    onGet(jhs, `${jobsPath}/${job.id}`).reply(200, recordedText('jhs-job', version));
    const client = history({ user: job.user });
    expect(await client.listJobs(0)).toEqual([]);
    expect(await client.listJobs(0)).toEqual([listed]);
    expect(await client.outcome(job.id)).toEqual(listed);
  });

  test('a past run', async () => {
    const run = (await pastRunFrom(pagesOf(version)))!;
    expect(run).toMatchObject({
      name: 'fixture',
      succeeded: true,
      uberized: false,
      tags: ['warpbeam-fixture'],
      masterMb: 512,
      maps: { tasks: 2, containerMb: 512 },
      reduces: { tasks: 2, containerMb: 512 },
      outputPaths: [expect.stringMatching(/\/fixture-out$/)],
    });
    expect(run.maps.meanSeconds).toBeCloseTo(job.avgMapTime / 1000, 1);
    // Each of its two reducers worked for two seconds.
    expect(run.shortestReduceSeconds).toBeGreaterThan(2);
    for (const size of [run.inputBytes, run.shuffleBytes, run.reduceInputGroups]) expect(size).toBeGreaterThan(0);
    const { submittedAt, masterStartedAt, startedAt, firstTaskAt, lastMapAt, lastTaskAt, finishedAt } = run;
    const times = [submittedAt, masterStartedAt, startedAt, firstTaskAt, lastMapAt, lastTaskAt, finishedAt].map(Number);
    expect(times.every((time, index) => time >= (times[index - 1] ?? 1))).toBe(true);
  });
});

test('the list is asked for by time and never by limit, then checked and sorted here', async () => {
  const rows = [
    ['a', 30, 'root', 'KILLED'],
    ['b', 20, 'root', 'ERROR'],
    ['c', 25, 'other'],
    ['d', 99, 'root'],
  ];
  const job = rows.map(([id, finishTime, user, state = 'SUCCEEDED']) => ({ id, finishTime, user, state }));
  const query = { user: 'root', 'user.name': 'root', finishedTimeBegin: 10, finishedTimeEnd: 50 };
  nock(jhs).get(jobsPath).query(query).reply(200, { jobs: { job } });
  expect(await history().listJobs(10, 50)).toMatchObject([
    { jobId: 'b', state: 'failed' },
    { jobId: 'a', state: 'killed' },
  ]);
});

describe('a job that cannot be had', () => {
  test.each([401, 403, 404, 500])('with %i is skipped', async (status) => {
    onGet(jhs, `${jobsPath}/j`).reply(status, { RemoteException: { message: 'no' } });
    expect(await history().pastRun('j')).toBeUndefined();
  });

  test('is not confused with a server that is down, or with a missing ticket', async () => {
    onGet(jhs, `${jobsPath}/j`).reply(503);
    await expect(history().pastRun('j')).rejects.toThrow(UnreachableError);
    onGet(jhs, `${jobsPath}/j`).reply(401, '', { 'WWW-Authenticate': 'Negotiate' });
    await expect(history().pastRun('j')).rejects.toThrow(AuthenticationError);
  });

  test('because it is too large for the server to load is no profile, and not zero work', async () => {
    const pages = pagesOf();
    pages[''].job.mapsCompleted = -1;
    expect(await pastRunFrom(pages)).toBeUndefined();
  });
});

describe("a job's configuration", () => {
  test('leaves no secret behind', async () => {
    const pages = withConf({
      'db.url': 'hunter2',
      'mapreduce.map.java.opts': '-Dkey=hunter2',
      'stream.map.streamprocessor': 'load.py+--password+hunter2',
      'mapreduce.input.fileinputformat.inputdir': 's3a://id:hunter2@bucket/in',
    });
    pages[''].job.name = 'load password=hunter2';
    const run = await pastRunFrom(pages);
    expect(run?.inputPaths).toEqual(['s3a://id:***@bucket/in']);
    expect(JSON.stringify(run)).not.toContain('hunter2');
  });

  test('gives globs whole, and the paths of MultipleInputs', async () => {
    const pages = withConf({
      'mapreduce.input.fileinputformat.inputdir': '/logs/{a\\,b},/c',
      'mapreduce.input.multipleinputs.dir.formats': '/d;org.x.Text,/e;org.x.Seq$Inner',
    });
    expect((await pastRunFrom(pages))?.inputPaths).toEqual(['/logs/{a,b}', '/c', '/d', '/e']);
  });

  test('gives one fingerprint on every night, and another for another table', async () => {
    const fingerprints: unknown[] = [];
    for (const output of ['/t1/2027-01-01', '/t1/2027-01-02', '/t2/2027-01-02']) {
      fingerprints.push(
        (await pastRunFrom(withConf({ 'mapreduce.output.fileoutputformat.outputdir': output })))?.fingerprint,
      );
    }
    expect(fingerprints[1]).toBe(fingerprints[0]);
    expect(fingerprints[2]).not.toBe(fingerprints[0]);
  });

  test('yields to the counters on container size', async () => {
    const pages = withConf({ 'mapreduce.map.memory.mb': '-1', 'mapreduce.job.running.map.limit': '3' });
    expect((await pastRunFrom(pages))?.maps).toMatchObject({ containerMb: 512, runningLimit: 3 });
  });
});

test("without BYTES_READ, input is what the maps read from any file system but the node's own", async () => {
  const read = (name: string, mapCounterValue: number) => ({ name, mapCounterValue, totalCounterValue: 999 });
  const counter = [read('FILE_BYTES_READ', 1), read('HDFS_BYTES_READ', 20), read('S3A_BYTES_READ', 300)];
  const counterGroup = { counterGroupName: 'org.apache.hadoop.mapreduce.FileSystemCounter', counter };
  expect((await pastRunFrom({ ...pagesOf(), '/counters': { jobCounters: { counterGroup } } }))?.inputBytes).toBe(320);
});

describe('tasks', () => {
  test('a reducer that was preempted is timed from the attempt that succeeded', async () => {
    const pages = pagesOf();
    for (const task of pages['/tasks?type=r'].tasks.task) {
      Object.assign(task, { successfulAttempt: 'attempt_1', finishTime: task.finishTime + 600_000 });
      pages[`/tasks/${task.id}/attempts/attempt_1`] = { taskAttempt: { startTime: task.finishTime - 7000 } };
    }
    expect((await pastRunFrom(pages))?.reduces.meanSeconds).toBe(7);
  });

  test('a map-only job has an empty reduce phase', async () => {
    const pages = pagesOf();
    pages[''].job.reducesTotal = 0;
    expect((await pastRunFrom(pages))?.reduces).toMatchObject({ tasks: 0, meanSeconds: 0 });
  });

  test('100,000 maps are sampled and not listed', async () => {
    const [pages, asked] = [pagesOf(), [] as string[]];
    Object.assign(pages[''].job, { mapsTotal: 100_000, avgMapTime: 42_000 });
    const run = await pastRunFrom(pages, asked, () => ({ task: pages['/tasks?type=m'].tasks.task[0] }));
    expect(run?.maps).toMatchObject({ tasks: 100_000, meanSeconds: 42 });
    expect(asked).not.toContain('/tasks?type=m');
    expect(asked).toContain(`/tasks/${pages[''].job.id.replace('job', 'task')}_m_099999`);
    expect(asked.length).toBeLessThan(50);
  });
});
