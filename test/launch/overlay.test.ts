import { parseXml } from '@rgrove/parse-xml';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launchFixture } from './fixture.ts';

const overlay = { 'mapreduce.job.queuename': `a<b>&"c" ]]> é` };
const site = (name: string) => ({
  [`${name}/core-site.xml`]: `core of ${name}`,
  [`${name}/mapred-site.xml`]: `site of ${name}`,
});
const blank = { HADOOP_CONF_DIR: '', HADOOP_HOME: '', HADOOP_PREFIX: '', YARN_CONF_DIR: '', HADOOP_CLASSPATH: '' };

function readWholeOverlay(directory: string) {
  const elements = parseXml(readFileSync(join(directory, 'mapred-site.xml'), 'utf8')).root.children.filter(
    ({ name }) => name,
  );
  return elements.map(({ name, attributes, children }) =>
    name === 'xi:include' ? readFileSync(join(directory, attributes.href), 'utf8') : children.map(({ text }) => text),
  );
}
const readOverlay = (directory: string) => readWholeOverlay(directory).slice(1);
const overlayOf = (edge, more = {}, variable = 'HADOOP_CONF_DIR') =>
  edge.output(`printf %s "$${variable}"`, { overlay, ...more });

test('links the other files, includes the real site, and adds the properties after it', async () => {
  const name = `c o&n"f`;
  const edge = launchFixture((home) => ({ confDir: join(home, name) }), { ...site(name), [`${name}/.hidden`]: '' });
  const directory = await overlayOf(edge);
  expect(readOverlay(directory)).toEqual([`site of ${name}`, ...Object.entries(overlay)]);
  expect(readFileSync(join(directory, 'core-site.xml'), 'utf8')).toBe(`core of ${name}`);
  expect(readdirSync(directory)).toContain('.hidden');
  expect(await overlayOf(edge, { overlay: {} })).toBe(join(edge.home, name));
});

test("the quick heartbeat comes before the real site, so that the site's own wins", async () => {
  const edge = launchFixture((home) => ({ confDir: join(home, 'conf') }), site('conf'));
  expect(readWholeOverlay(await overlayOf(edge)).slice(0, 2)).toEqual([
    ['yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms', '500'],
    'site of conf',
  ]);
});

test('is built on the typed directory, else the job, the config, the environment or the installation', async () => {
  const names = ['typed', 'job', 'config', 'file', 'hadoop/etc/hadoop'];
  const files = { ...Object.assign({}, ...names.map(site)), 'hadoop/bin/hadoop': '' };
  for (const [place, name] of names.entries()) {
    const given = (source: string) => (names.indexOf(source) >= place ? source : undefined);
    const edge = launchFixture(
      (home) => ({
        env: { ...blank, HADOOP_CONF_DIR: given('file') ?? '' },
        confDir: given('config'),
        hadoop: `${home}/hadoop/bin/hadoop`,
      }),
      files,
    );
    chmodSync(edge.config.hadoop, 0o755);
    const directory = await overlayOf(edge, {
      confDir: given('typed'),
      env: given('job') && { HADOOP_CONF_DIR: 'job' },
    });
    expect(readOverlay(directory)[0]).toBe(`site of ${name}`);
  }
});

test('never hides the real configuration', async () => {
  const edge = launchFixture(() => ({ env: blank }), { 'bare/core-site.xml': '', ...site('later') });
  expect(await overlayOf(edge, { env: { HADOOP_CONF_DIR: '/no/such' } })).toBe('/no/such');
  expect(readOverlay(await overlayOf(edge, { env: { HADOOP_CONF_DIR: 'bare' } }))).toEqual(Object.entries(overlay));
  const env = { HADOOP_CONF_DIR: 'bare', HADOOP_CLASSPATH: 'lib/*:later' };
  expect(readOverlay(await overlayOf(edge, { env }))[0]).toBe('site of later');
  expect(await edge.ended(await edge.start(['true'], { overlay, confDir: 'typo' }))).toEqual({
    kind: 'exited',
    code: 126,
  });
});

test('covers YARN_CONF_DIR', async () => {
  const edge = launchFixture(() => ({ confDir: 'main' }), { ...site('main'), ...site('yarn') });
  for (const name of ['main', 'yarn']) {
    const directory = await overlayOf(edge, { env: { YARN_CONF_DIR: name } }, 'YARN_CONF_DIR');
    expect(readOverlay(directory)).toEqual([`site of ${name}`, ...Object.entries(overlay)]);
  }
});

test('outlasts a hadoop-env.sh that names its own directory', async () => {
  const edge = launchFixture(() => ({ confDir: 'main' }), {
    ...site('main'),
    'main/hadoop-env.sh': 'export HADOOP_CONF_DIR=$PWD/main HEAP=1g',
  });
  const output = await edge.output('. "$HADOOP_CONF_DIR/hadoop-env.sh"; printf %s "$HEAP $HADOOP_CONF_DIR"', {
    overlay,
  });
  expect(output).toMatch(/^1g .*\/runs\/test-.*\/conf$/);
});
