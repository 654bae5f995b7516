import { afterEach, describe, expect, test, vi } from 'vitest';
import { InputError } from '../../src/errors.ts';
import { discoverJobHistory, discoverResourceManagers } from '../../src/hadoop/discovery.ts';
import { jobDefaults } from '../../src/hadoop/job-defaults.ts';
import { readSite, setting } from '../../src/hadoop/site.ts';
import { scratchDirectory } from '../support/cli.ts';
import { onGet, rm1, siteXml, testCluster, useNock } from '../support/hadoop-rest.ts';

useNock();
afterEach(() => vi.unstubAllEnvs());

const siteOf = (properties) => readSite(scratchDirectory({ 'yarn-site.xml': siteXml(properties) }));
const rm = 'yarn.resourcemanager';
const including = (inner: string) =>
  `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">${inner}</configuration>`;

describe('discovery', () => {
  test.each([
    [{ [`${rm}.hostname`]: 'rm' }, ['http://rm:8088']],
    [{ [`${rm}.address`]: 'rm:8032' }, ['http://rm:8088']],
    [{ [`${rm}.webapp.address`]: ' web:9000\n', [`${rm}.hostname`]: 'rm' }, ['http://web:9000']],
    [{ [`${rm}.webapp.address`]: '0.0.0.0:9000', [`${rm}.hostname`]: 'rm' }, ['http://rm:9000']],
    [{ [`${rm}.webapp.address`]: '${master}:${port}', master: '${name}.dc', name: 'rm', port: 1 }, ['http://rm.dc:1']],
    [{ [`${rm}.webapp.address`]: 'rm:8088', 'yarn.http.policy': 'HTTPS_ONLY' }, ['https://rm:8090']],
    [{ [`${rm}.webapp.address`]: '[fd00::1]:8088' }, ['http://[fd00::1]:8088']],
    [{}, ['http://localhost:8088']],
    [
      {
        [`${rm}.ha.enabled`]: 'true',
        [`${rm}.ha.rm-ids`]: 'a, b',
        [`${rm}.hostname.a`]: 'one',
        [`${rm}.webapp.address.b`]: 'two:9000',
      },
      ['http://one:8088', 'http://two:9000'],
    ],
  ])('%j gives %j', (properties, urls) => expect(discoverResourceManagers(siteOf(properties))).toEqual(urls));

  test('JobHistory has its own address and policy, and is not guessed', () => {
    const address = {
      'mapreduce.jobhistory.address': 'jh:10020',
      'mapreduce.jobhistory.webapp.address': '0.0.0.0:19888',
    };
    expect(discoverJobHistory(siteOf(address))).toBe('http://jh:19888');
    expect(discoverJobHistory(siteOf({ ...address, 'mapreduce.jobhistory.http.policy': 'HTTPS_ONLY' }))).toBe(
      'https://jh:19890',
    );
    expect(discoverJobHistory(siteOf({}))).toBeUndefined();
  });

  test('with no address it says what to set', () => {
    const connect = () => testCluster({ resourceManagers: [], confDir: scratchDirectory() });
    expect(connect).toThrow(InputError);
    expect(connect).toThrow(/has no yarn-site.xml.*hadoop.resource_managers/);
  });

  test('a variable that stays unexpanded is refused', () => {
    expect(() => discoverResourceManagers(siteOf({ [`${rm}.hostname`]: '${a}', a: '${b}', b: '${a}' }))).toThrow(
      /no address/,
    );
  });
});

describe('site files', () => {
  test('includes, fallbacks and final values work as in Hadoop, with a BOM and CRLF too', () => {
    const { properties } = readSite(
      scratchDirectory({
        'core-site.xml': `\uFEFF${including('\r\n<property><name>a</name><value>1</value><final>true</final></property>')}`,
        'more/part.xml': siteXml({ a: 2, b: 2, c: 2 }),
        'yarn-site.xml': including(
          '<xi:include href="more/part.xml"/><xi:include href="absent.xml"><xi:fallback/></xi:include><property name="c" value="3"/>',
        ),
      }),
    );
    expect(Object.fromEntries(properties)).toEqual({ a: '1', b: '2', c: '3' });
  });

  test('environment variables are expanded, with their defaults', () => {
    vi.stubEnv('SITE_HOST', 'rm');
    expect(setting(new Map([['a', '${env.SITE_HOST}:${env.SITE_NO_PORT:-80}']]), 'a')).toBe('rm:80');
  });

  test.each([
    ['<configuration>\n<property>\n</configuration>', /yarn-site.xml:3: .*mend the XML/],
    [including('<xi:include href="yarn-site.xml"/>'), /includes itself/],
    [including('<xi:include href="absent.xml"/>'), /absent.xml: no such file/],
  ])('a broken file is named', (xml, message) => {
    expect(() => readSite(scratchDirectory({ 'yarn-site.xml': xml }))).toThrow(message);
  });
});

describe("a job's defaults", () => {
  const defaultsOf = (properties: Record<string, string>) => jobDefaults(new Map(Object.entries(properties)));

  test("are Hadoop's when nothing is set, with the master rounded up", () => {
    expect(defaultsOf({})).toEqual({
      queue: 'default',
      mapMb: 1024,
      reduceMb: 1024,
      masterMb: 2048,
      slowStart: 0.05,
      reduces: 1,
      tags: [],
    });
  });

  test.each([
    [{ 'mapreduce.map.memory.mb': '100' }, 1024],
    [{ 'mapreduce.map.memory.mb': '1100', 'yarn.scheduler.minimum-allocation-mb': '256' }, 1280],
    [
      {
        'mapreduce.map.memory.mb': '1100',
        'yarn.scheduler.minimum-allocation-mb': '256',
        [`${rm}.scheduler.class`]: 'a.FairScheduler',
      },
      2048,
    ],
    [{ 'mapreduce.map.memory.mb': '-1', 'mapreduce.map.java.opts': '-Xmx2g' }, 3072],
  ])('%j grants maps %i MB', (properties, mb) => expect(defaultsOf(properties).mapMb).toBe(mb));

  test('come from the ResourceManager when there are no files, once it answers', async () => {
    const cluster = testCluster({ confDir: undefined });
    onGet(rm1, '/conf').reply(503);
    expect((await cluster.siteDefaults()).queue).toBe('default');
    onGet(rm1, '/conf').reply(200, { properties: [{ key: 'mapred.job.queue.name', value: 'etl' }] });
    expect((await cluster.siteDefaults()).queue).toBe('etl');
    expect((await cluster.siteDefaults()).queue).toBe('etl');
  });

  test("are Hadoop's when the ResourceManager keeps its settings to itself", async () => {
    onGet(rm1, '/conf').reply(403);
    expect((await testCluster({ confDir: undefined }).siteDefaults()).mapMb).toBe(1024);
  });
});
