import nock from 'nock';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { AuthenticationError, UnreachableError } from '../../src/errors.ts';
import { scratchDirectory } from '../support/cli.ts';
import { jhs, rm1, testCluster, useNock } from '../support/hadoop-rest.ts';

// The exchange with a real KDC is tested on the sandbox. These tests are about when it happens, and its faults.
const gssapi = vi.hoisted(() => ({ initializeClient: vi.fn() }));
vi.mock('kerberos', () => ({ default: gssapi }));

useNock();
beforeEach(() => {
  gssapi.initializeClient.mockReset().mockImplementation(async (service) => ({ step: async () => service }));
  vi.stubEnv('KRB5CCNAME', 'FILE:/the/callers');
});
afterEach(() => vi.unstubAllEnvs());

/** Like Hadoop's filter: it takes a token for its own host, or the cookie that it last gave out. */
function guard(url: string) {
  const host = new URL(url).hostname;
  const state = { cookie: `hadoop.auth="u=etl&s=${host}"`, paths: [] as string[] };
  nock(url)
    .persist()
    .get(/./)
    .reply(function (path) {
      state.paths.push(path);
      const { cookie, authorization } = this.req.headers;
      if (cookie === state.cookie) return [200, {}];
      if (authorization === `Negotiate HTTP@${host}`) return [200, {}, { 'Set-Cookie': `${state.cookie}; HttpOnly` }];
      return [401, '', { 'WWW-Authenticate': 'Negotiate', 'Set-Cookie': 'hadoop.auth=; HttpOnly' }];
    });
  return state;
}

function installKinit(body: string) {
  const directory = scratchDirectory({ kinit: `#!/bin/sh\necho "$@" >> "$0.calls"\n${body}\n` });
  chmodSync(join(directory, 'kinit'), 0o755);
  vi.stubEnv('PATH', `${directory}:${process.env.PATH}`);
  return () => readFileSync(join(directory, 'kinit.calls'), 'utf8').trim().split('\n');
}

const ask = (cluster) => cluster.resourceManager.taggedApplications(['t']);
const keytab = { kerberos: { principal: 'etl@EXAMPLE.COM', keytab: '/etc/etl.keytab' } };

test('negotiates once for each host, and again when the cookie expires', async () => {
  const [manager, cluster] = [guard(rm1), testCluster({ kerberos: {} })];
  guard(jhs);
  for (let round = 0; round < 3; round++) await Promise.all([ask(cluster), cluster.jobHistory!.listJobs(0)]);
  expect(gssapi.initializeClient).toHaveBeenCalledTimes(2);
  manager.cookie = 'hadoop.auth=new';
  await ask(cluster);
  expect(gssapi.initializeClient).toHaveBeenCalledTimes(3);
  expect(manager.paths.join()).not.toContain('user.name');
  expect(process.env.KRB5CCNAME).toBe('FILE:/the/callers');
});

test('a token that the server refuses is not tried over and over', async () => {
  const manager = guard(rm1);
  gssapi.initializeClient.mockResolvedValue({ step: async () => 'stale' });
  await expect(ask(testCluster({ kerberos: {} }))).rejects.toThrow(AuthenticationError);
  expect(manager.paths).toHaveLength(2);
});

test('a secured server and no kerberos setting says what to set', async () => {
  guard(rm1);
  await expect(ask(testCluster())).rejects.toThrow(/wants Kerberos, so check hadoop.kerberos/);
});

test('with no ticket it says to run kinit', async () => {
  guard(rm1);
  gssapi.initializeClient.mockRejectedValue(new Error('No Kerberos credentials available'));
  await expect(ask(testCluster({ kerberos: {} }))).rejects.toThrow(/refused us.*run kinit/);
});

test('a keytab fills a private cache, once for calls made together', async () => {
  guard(rm1);
  const calls = installKinit('sleep 0.3; touch "${5#FILE:}"');
  const cluster = testCluster(keytab);
  await Promise.all([ask(cluster), ask(cluster)]);
  expect(calls()).toEqual([expect.stringMatching(/^-k -t \/etc\/etl.keytab -c FILE:\S+ -- etl@EXAMPLE.COM$/)]);
  expect(existsSync(process.env.KRB5CCNAME!.replace('FILE:', ''))).toBe(true);
});

test.each([
  ['Preauthentication failed', AuthenticationError],
  ['Cannot contact any KDC', UnreachableError],
])('kinit saying "%s" is the right kind of fault', async (message, kind) => {
  guard(rm1);
  installKinit(`echo "kinit: ${message}" >&2; exit 1`);
  const error = await ask(testCluster(keytab)).catch((fault) => fault);
  expect(error).toBeInstanceOf(kind);
  expect(error.message).toContain(message);
});
