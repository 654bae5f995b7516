import nock from 'nock';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeEach, onTestFinished } from 'vitest';
import type { HadoopConfig } from '../../src/config/types.ts';
import { connectCluster } from '../../src/hadoop/cluster.ts';
import { projectRoot, scratchDirectory } from './cli.ts';

export const rm1 = 'http://rm1.test:8088';
export const rm2 = 'http://rm2.test:8088';
export const jhs = 'http://history.test:19888';
export const jobsPath = '/ws/v1/history/mapreduce/jobs';

const fixtures = join(projectRoot, 'test/fixtures');
const fileOf = (name: string, version: string) => join(fixtures, `hadoop-${version}`, `${name}.json`);

/** The Hadoop versions with this reply on record. */
export const versionsWith = (name: string) =>
  readdirSync(fixtures)
    .map((directory) => directory.replace('hadoop-', ''))
    .filter((version) => existsSync(fileOf(name, version)));

export const recordedText = (name: string, version = '3.4.2') => readFileSync(fileOf(name, version), 'utf8');
export const recorded = (name: string, version?: string) => JSON.parse(recordedText(name, version));

export function siteXml(properties: Record<string, string | number>) {
  const rows = Object.entries(properties).map(
    ([name, value]) => `<property><name>${name}</name><value>${value}</value></property>`,
  );
  return `<?xml version="1.0"?>\n<configuration>\n${rows.join('\n')}\n</configuration>\n`;
}

/** Clients for the made-up hosts above, at a site whose containers are all 512 MB. */
export function testCluster(overrides: Partial<HadoopConfig> = {}) {
  const confDir = scratchDirectory({
    'yarn-site.xml': siteXml({ 'yarn.scheduler.minimum-allocation-mb': 256 }),
    'mapred-site.xml': siteXml({ 'mapreduce.map.memory.mb': 512, 'yarn.app.mapreduce.am.resource.mb': 512 }),
  });
  const usual = { confDir, resourceManagers: [rm1], jobHistory: jhs, user: 'root', countVcores: false };
  return connectCluster({ ...usual, timeoutSeconds: 20, ...overrides }, join(confDir, 'tickets'));
}

/** Lets no request of this file's tests reach a real server. */
export function useNock() {
  beforeEach(() => {
    if (!nock.isActive()) nock.activate();
    nock.disableNetConnect();
  });
  afterEach(() => {
    nock.cleanAll();
    nock.restore();
  });
}

export const onGet = (base: string, path: string) => nock(base).get(path).query(true);

/** Gives the loopback port of a server that is closed when the test ends. */
export async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return (server.address() as AddressInfo).port;
}
