import { existsSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { raiseEvent } from '../../src/store/events.ts';
import { setSetting } from '../../src/store/settings.ts';
import { readLink } from '../../src/web/link.ts';
import { startWebServer } from '../../src/web/server.ts';
import { projectRoot } from '../support/cli.ts';
import { queueRun, recordAttempt, scratchStore } from '../support/night.ts';

async function serve(web?: string) {
  const store = scratchStore(web);
  const agent = { healthy: true };
  const readLog = async (job, attempt, stream, offset) => ({
    text: `${job.name} ${attempt.number} ${stream} ${offset}`,
    nextOffset: 9,
  });
  const start = () => startWebServer({ ...store, readLog, isHealthy: () => agent.healthy });
  const server = await start();
  onTestFinished(server.close);
  const { token } = readLink(store.config.stateDir)!;
  const get = (path, headers = {}, method = 'GET') =>
    new Promise<{ status?: number; headers: object; body: string }>((resolve, reject) => {
      request(server.url + path, { headers, method }, async (reply) =>
        resolve({ status: reply.statusCode, headers: reply.headers, body: await text(reply) }),
      )
        .on('error', reject)
        .end();
    });
  const api = (path) => get(`api/${path}`, { authorization: `Bearer ${token}` });
  return { ...store, agent, server, token, start, get, api };
}

describe('who may look', () => {
  it('listens on loopback and gives its data only for the token', async () => {
    const { server, token, get, api } = await serve();
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:[1-9]\d*\/$/);
    for (const path of ['night', 'signatures', 'jobs/1', 'jobs/1/log', `night?token=${token}`]) {
      expect((await get(`api/${path}`)).status).toBe(401);
      expect((await get(`api/${path}`, { authorization: 'Bearer wrong' })).status).toBe(401);
    }
    expect((await api('night')).status).toBe(200);
    expect((await get('')).headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
  });

  it('answers only to its own names, on any port', async () => {
    const { get } = await serve('port: 0, allowed_hosts: [Edge1.example.com]');
    const statusFor = async (host) => (await get('healthz', { host })).status;
    for (const host of ['localhost:9000', '[::1]:8642', 'edge1.example.com']) expect(await statusFor(host)).toBe(200);
    for (const host of ['other.example', 'localhost.other.example:8642']) expect(await statusFor(host)).toBe(403);
  });

  it('is read-only', async () => {
    const { get, token } = await serve();
    expect((await get('api/night', { authorization: `Bearer ${token}` }, 'POST')).status).toBe(405);
  });

  it('keeps the token for its owner, prints it by `ui`, and makes a new one at each start', async () => {
    const { config, server, token, cli, start } = await serve();
    const file = join(config.stateDir, 'web.json');
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect((await cli('ui')).stdout).toBe(`${server.url}#token=${token}\n`);

    await server.close();
    expect(existsSync(file)).toBe(false);
    expect(await cli('ui')).toMatchObject({ code: 1, stderr: expect.stringContaining('start `warpbeam agent`') });
    onTestFinished((await start()).close);
    expect(readLink(config.stateDir)!.token).not.toBe(token);
  });

  it('rejects when its port is taken', async () => {
    const { server } = await serve();
    await expect(serve(`port: ${new URL(server.url).port}`)).rejects.toThrow(/EADDRINUSE/);
  });
});

describe('a job', () => {
  const step = { kind: 'command', words: ['hadoop', 'jar', 'etl.jar', '-Ddb.password=hunter22'] };

  it('is shown with no secret, and links only to web addresses', async () => {
    const { db, api } = await serve();
    const { ids } = queueRun(db, { load: { step, env: { API_TOKEN: 'hunter22' } }, odd: {} });
    const attempt = { startedAt: Date.now(), seconds: 1, properties: { 'db.password': 'hunter22' } };
    recordAttempt(db, ids.load, { ...attempt, application: { trackingUrl: 'http://rm.example/proxy/1/' } });
    recordAttempt(db, ids.odd, { ...attempt, application: { trackingUrl: 'javascript:void(0)' } });

    const { body } = await api(`jobs/${ids.load}`);
    expect(body + (await api('night')).body).not.toContain('hunter22');
    expect(JSON.parse(body).command).toBe('hadoop jar etl.jar -Ddb.password=***');
    expect(body).toContain('http://rm.example/proxy/1/');
    expect((await api(`jobs/${ids.odd}`)).body).not.toContain('javascript');
  });

  it('has a log for each attempt and stream', async () => {
    const { db, api } = await serve();
    const { ids } = queueRun(db, { load: {} });
    recordAttempt(db, ids.load, { startedAt: Date.now() });
    const log = (query) => api(`jobs/${ids.load}/log?${query}`);
    expect(JSON.parse((await log('attempt=1&stream=stderr&offset=-5')).body).text).toBe('load 1 stderr -5');
    expect((await log('attempt=2&stream=stderr')).status).toBe(404);
    expect((await log('attempt=1&stream=command')).status).toBe(400);
    expect((await api('jobs/999')).status).toBe(404);
  });
});

describe('monitoring', () => {
  it('says whether the loop is turning', async () => {
    const { agent, get } = await serve();
    expect((await get('healthz')).status).toBe(200);
    agent.healthy = false;
    expect((await get('healthz')).status).toBe(503);
    expect((await get('metrics')).body).toContain('warpbeam_healthy 0');
  });

  it('gives every metric that the sample rules use, and names no job', async () => {
    const { db, get } = await serve();
    const startedAt = Date.now() - 60_000;
    recordAttempt(db, queueRun(db, { 'private-a': {} }, { batch: 'fine' }).ids['private-a'], {
      startedAt,
      seconds: 30,
    });
    const { ids } = queueRun(db, { 'private-b': { deadlineAt: startedAt } }, { batch: 'say "hi"' });
    recordAttempt(db, ids['private-b'], { startedAt, seconds: 5, state: 'failed', reason: 'private cause' });
    raiseEvent(db, 'not-started', '1', 'private', { run: { batch: 'late', date: '2025-03-14' } });
    setSetting(db, 'paused', 'private');
    setSetting(db, 'problems', { 'private.yaml': 'private' });

    const { body } = await get('metrics');
    expect(body.split('\n')).toEqual(
      expect.arrayContaining([
        'warpbeam_jobs{batch="say \\"hi\\"",state="failed"} 1',
        'warpbeam_jobs{batch="fine",state="failed"} 0',
        'warpbeam_deadlines{batch="say \\"hi\\"",outlook="missed"} 1',
        `warpbeam_batch_success_timestamp_seconds{batch="fine"} ${(startedAt + 30_000) / 1000}`,
        'warpbeam_paused 1',
        'warpbeam_problems 1',
      ]),
    );
    expect(body).not.toMatch(/private|hadoop/);
    const { rules } = parse(readFileSync(join(projectRoot, 'config/alerts.yaml'), 'utf8')).groups[0];
    const used = rules.flatMap((rule) => rule.expr.match(/warpbeam_\w+/g));
    expect(used.filter((name) => !new RegExp(`^${name}[{ ]`, 'm').test(body))).toEqual([]);
  });
});
