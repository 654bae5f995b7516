import nock from 'nock';
import { describe, expect, test } from 'vitest';
import { AuthenticationError, UnreachableError } from '../../src/errors.ts';
import { onGet, recorded, recordedText, rm1, rm2, testCluster, useNock, versionsWith } from '../support/hadoop-rest.ts';

useNock();

const apps = '/ws/v1/cluster/apps';
const tag = 'warpbeam-fixture';
const manager = (more = {}) => testCluster(more).resourceManager;
const appWith = (changes: object) => ({ ...recorded('rm-app').app, ...changes });

function read(changes: object) {
  onGet(rm1, `${apps}/a`).reply(200, { app: appWith(changes) });
  return manager().application('a');
}

describe.each(versionsWith('rm-app'))('replies of Hadoop %s', (version) => {
  const replay = (path: string, name: string) => onGet(rm1, path).reply(200, recordedText(name, version));

  test('info', async () => {
    replay('/ws/v1/cluster/info', 'rm-info');
    const startedAt = recorded('rm-info', version).clusterInfo.startedOn;
    expect(await manager().info()).toEqual({ url: rm1, version, startedAt });
  });

  test('no applications, a running one and a finished one', async () => {
    for (const name of ['rm-apps-empty', 'rm-apps-running', 'rm-apps-tagged']) replay(apps, name);
    const client = manager();
    expect(await client.taggedApplications([tag])).toEqual([]);
    const [running] = await client.taggedApplications([tag]);
    expect(running).toMatchObject({ state: 'running', name: 'fixture', type: 'MAPREDUCE', finishedAt: undefined });
    expect(running.allocatedMb).toBe(running.containers! * 512);
    expect(await client.taggedApplications([tag])).toMatchObject([{ id: running.id, state: 'succeeded', tags: [tag] }]);
  });

  test('one application', async () => {
    const { id, startedTime, finishedTime } = recorded('rm-app', version).app;
    replay(`${apps}/${id}`, 'rm-app');
    const times = { startedAt: startedTime, finishedAt: finishedTime };
    expect(await manager().application(id)).toMatchObject({ id, ...times, progress: 1, allocatedMb: undefined });
  });

  test('task counts', async () => {
    replay('/proxy/a/ws/v1/mapreduce/jobs', 'am-jobs');
    const counts = await manager().taskCounts('a');
    expect(counts).toMatchObject({ maps: { total: 2 }, reduces: { total: 2, completed: 0, progress: 0 } });
    expect(counts!.maps.running).toBeGreaterThan(0);
  });
});

describe('reply shapes', () => {
  test.each(['{}', '{"apps":null}', '{"apps":{}}', '{"apps":""}', '{"apps":{"app":[]}}'])(
    '%s is empty',
    async (body) => {
      onGet(rm1, apps).reply(200, body);
      expect(await manager().taggedApplications([tag])).toEqual([]);
    },
  );

  test('a lone object is a list of one, and each field takes its declared type', async () => {
    onGet(rm1, apps).reply(200, { apps: { app: appWith({ name: 2027, progress: '50.0', startedTime: '17' }) } });
    expect(await manager().taggedApplications([tag])).toMatchObject([{ name: '2027', progress: 0.5, startedAt: 17 }]);
  });

  test.each([
    [200, '{"apps":{"app":[{"id":"appli'],
    [200, '<html>Sign in</html>'],
    [200, ''],
    [200, '{"error":"gateway is starting"}'],
    [200, '{"apps":{"app":[{"name":"no id"}]}}'],
    [404, '<html>Not found</html>'],
    [500, '{"apps":null}'],
  ])('%i %s is never taken for "no applications"', async (status, body) => {
    onGet(rm1, apps).reply(status, body);
    await expect(manager().taggedApplications([tag])).rejects.toThrow(UnreachableError);
  });

  test("Hadoop's own error message is passed on", async () => {
    onGet(rm1, apps).reply(400, { RemoteException: { exception: 'BadRequestException', message: 'bad tag' } });
    await expect(manager().taggedApplications([tag])).rejects.toThrow('HTTP 400, bad tag');
  });

  test('an unknown id is undefined', async () => {
    onGet(rm1, `${apps}/a`).reply(404, { RemoteException: { message: 'app with id: a not found' } });
    expect(await manager().application('a')).toBeUndefined();
  });

  test.each([401, 403])('%i is an authentication failure', async (status) => {
    onGet(rm1, `${apps}/a`).reply(status, '<html>no</html>');
    await expect(manager().application('a')).rejects.toThrow(AuthenticationError);
  });
});

describe('applications', () => {
  test.each([
    ['NEW', 'UNDEFINED', 'accepted'],
    ['NEW_SAVING', 'UNDEFINED', 'accepted'],
    ['SUBMITTED', 'UNDEFINED', 'accepted'],
    ['ACCEPTED', 'UNDEFINED', 'accepted'],
    ['RUNNING', 'SUCCEEDED', 'running'],
    ['FINISHED', 'FAILED', 'failed'],
    ['FINISHED', 'KILLED', 'killed'],
    ['FINISHED', 'UNDEFINED', 'failed'],
    ['FAILED', 'FAILED', 'failed'],
    ['KILLED', 'KILLED', 'killed'],
  ])('%s with %s is %s', async (state, finalStatus, expected) => {
    expect((await read({ state, finalStatus }))?.state).toBe(expected);
  });

  test('hidden times are unknown, and secrets are masked', async () => {
    const app = await read({ startedTime: 0, name: 'load --password hunter2', diagnostics: 'jdbc:x://u:hunter2@db/' });
    expect(app?.startedAt).toBeUndefined();
    expect(JSON.stringify(app)).not.toContain('hunter2');
  });

  test('tags go as one lower-case list, as our user, and only whole tags match', async () => {
    const app = ['mine,wb-1', 'wb-10', ''].map((applicationTags, id) => appWith({ id, applicationTags }));
    nock(rm1, { reqheaders: { accept: 'application/json' } })
      .get(apps)
      .query({ applicationTags: 'wb-1,wb-2', deSelects: 'resourceRequests', 'user.name': 'a&b' })
      .reply(200, { apps: { app } });
    expect(await manager({ user: 'a&b' }).taggedApplications(['WB-1', 'wb-2'])).toMatchObject([{ id: '0' }]);
  });

  test('no tags make no request, and many make a few short ones', async () => {
    const paths: string[] = [];
    onGet(rm1, apps)
      .times(99)
      .reply(200, (path) => (paths.push(path), {}));
    await manager().taggedApplications([]);
    expect(paths).toEqual([]);
    const tags = Array.from({ length: 500 }, (_, index) => `warpbeam-0123456789ab-${index}`);
    await manager().taggedApplications(tags);
    expect(paths).toHaveLength(4);
    expect(Math.max(...paths.map((path) => path.length))).toBeLessThan(6000);
    expect(paths.flatMap((path) => new URL(path, rm1).searchParams.get('applicationTags')!.split(','))).toEqual(tags);
  });

  test('a kill is accepted with 202, and refused with 403', async () => {
    const onKill = () => nock(rm1).put(`${apps}/a/state`, { state: 'KILLED' }).query(true);
    onKill().reply(202, { state: 'RUNNING' });
    await manager().kill('a');
    onKill().reply(403, 'not yours');
    await expect(manager().kill('a')).rejects.toThrow(AuthenticationError);
  });

  test.each([200, 302, 500])('task counts are unknown when the proxy gives %i and a page', async (status) => {
    onGet(rm1, '/proxy/a/ws/v1/mapreduce/jobs').reply(status, '<html></html>', { Location: `${rm2}/history` });
    expect(await manager().taskCounts('a')).toBeUndefined();
  });
});

describe('two ResourceManagers', () => {
  const pair = () => manager({ resourceManagers: [rm1, rm2] });

  test.each([
    [307, 'This is standby RM.', { Location: 'http://elsewhere.test/' }],
    [307, '', { Refresh: '3; url=/' }],
    [200, 'Can not find any active RM. Will retry in next 3 seconds.', {}],
    [503, '', {}],
  ])('after %i %s the other is asked, and is then asked first', async (status, body, headers) => {
    const elsewhere = onGet('http://elsewhere.test', '/').reply(200, {});
    onGet(rm1, apps).reply(status, body, headers);
    onGet(rm2, apps).twice().reply(200, recordedText('rm-apps-tagged'));
    const client = pair();
    expect(await client.taggedApplications([tag])).toHaveLength(1);
    const standby = onGet(rm1, apps).reply(200, {});
    expect(await client.taggedApplications([tag])).toHaveLength(1);
    expect([elsewhere.isDone(), standby.isDone()]).toEqual([false, false]);
  });

  test("a standby's 200 for info does not make it active", async () => {
    const { clusterInfo } = recorded('rm-info');
    onGet(rm1, '/ws/v1/cluster/info').reply(200, { clusterInfo: { ...clusterInfo, haState: 'STANDBY' } });
    onGet(rm2, '/ws/v1/cluster/info').reply(200, { clusterInfo });
    expect((await pair().info()).url).toBe(rm2);
  });

  test('with neither active, the error tells of both', async () => {
    onGet(rm1, apps).reply(307);
    onGet(rm2, apps).replyWithError('connect ECONNREFUSED');
    await expect(pair().taggedApplications([tag])).rejects.toThrow(/rm1.*standby.*rm2.*ECONNREFUSED/);
  });
});
