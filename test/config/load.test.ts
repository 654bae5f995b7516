import { readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { projectRoot, scratchDirectory } from '../support/cli.ts';

afterEach(() => vi.unstubAllEnvs());

function load(yaml: string) {
  const directory = scratchDirectory({ 'warpbeam.yaml': yaml });
  return { directory, ...loadConfig(join(directory, 'warpbeam.yaml')) };
}

test('an empty file gives the defaults', () => {
  vi.stubEnv('HOME', '/home/etl');
  expect(load('# nothing\nhadoop:\n')).toMatchObject({
    stateDir: '/home/etl/.local/state/warpbeam',
    spoolDir: '/home/etl/.local/state/warpbeam/spool',
    hadoop: { user: userInfo().username, resourceManagers: [] },
    launch: { ssh: undefined, runDir: '.warpbeam/runs', maxRunning: 16 },
    agent: { pollSeconds: 0.5, gatherSeconds: 1, maxWaitSeconds: 3600, startGraceSeconds: 900 },
    web: { enabled: true, host: '127.0.0.1', port: 8642 },
    retention: { logsSeconds: 30 * 86_400, historySeconds: 400 * 86_400 },
  });
});

test('the file is found by option, then variable, then in the home directory', () => {
  const home = scratchDirectory({ '.config/warpbeam/warpbeam.yaml': '', 'a.yaml': '', 'b.yaml': '' });
  vi.stubEnv('HOME', home);
  vi.stubEnv('WARPBEAM_CONFIG', '');
  expect(loadConfig().file).toBe(join(home, '.config/warpbeam/warpbeam.yaml'));
  vi.stubEnv('WARPBEAM_CONFIG', '~/a.yaml');
  expect(loadConfig().file).toBe(join(home, 'a.yaml'));
  expect(loadConfig('~/b.yaml').file).toBe(join(home, 'b.yaml'));
  expect(() => loadConfig('~/typo.yaml')).toThrow('no such file');
});

test("paths start at the file, but the edge node's are left for it", () => {
  const local = load(
    'state_dir: state\nlaunch: {hadoop: bin/hadoop, env_file: env.sh}\nnotify: [{command: ./page now}]',
  );
  expect(local.stateDir).toBe(join(local.directory, 'state'));
  expect(local.launch).toMatchObject({
    hadoop: join(local.directory, 'bin/hadoop'),
    envFile: join(local.directory, 'env.sh'),
  });
  expect(local.notify[0]).toMatchObject({ command: [join(local.directory, 'page'), 'now'] });

  const remote = load('launch: {env_file: ~/env.sh, ssh: {host: edge, key_file: key}}');
  expect(remote.launch).toMatchObject({ envFile: '~/env.sh', ssh: { keyFile: join(remote.directory, 'key') } });
});

test('a jump host shares the key but not the password', () => {
  const { launch } = load(
    'launch:\n ssh: {hosts: [etl@a, "[::1]:2222"], key_file: /k, password_file: /p, jump: me@gate:23}',
  );
  expect(launch.ssh).toMatchObject({
    user: 'etl',
    hosts: [
      { host: 'a', port: 22 },
      { host: '::1', port: 2222 },
    ],
    jump: { host: 'gate', port: 23, user: 'me', keyFile: '/k', passwordFile: undefined },
  });
  const own = load('launch:\n ssh: {host: etl@a, key_file: /k, jump: {host: gate, port: 24, key_file: /j}}');
  expect(own.launch.ssh?.jump).toMatchObject({ host: 'gate', port: 24, user: 'etl', keyFile: '/j' });
});

test.each([
  ['launch: {ssh: {host: a, user: etl}}', 'etl'],
  ['launch: {ssh: {host: a, user: etl}, kerberos: {principal: svc/a@X.COM, keytab: /k}}', 'svc'],
  ['hadoop: {kerberos: {principal: rest@X.COM}}', 'rest'],
  ['hadoop: {user: given, kerberos: {principal: rest@X.COM}}', 'given'],
])('the Hadoop user of %s is %s', (yaml, user) => {
  expect(load(yaml).hadoop.user).toBe(user);
});

test('addresses may come from *-site.xml or from a browser', () => {
  const { hadoop } = load(
    'hadoop:\n resource_managers: [rm1:8088, "https://rm2:8090/cluster/apps", http://gate/yarn/]',
  );
  expect(hadoop.resourceManagers).toEqual(['http://rm1:8088', 'https://rm2:8090', 'http://gate/yarn']);
});

test.each([
  ['retention:\n  logs: 30', ':2: retention.logs: 30 means 30s'],
  ['launch:\n  ssh:\n    user: a', ':2: launch.ssh: give either host: or hosts:'],
  ['launch:\n  env:\n    A-B: 1', ':3: launch.env.A-B: not a variable name'],
  ['hadoop:\n  kerberos:\n    keytab: /k', 'needs a principal'],
  ['notify:\n  - on: falied\n    command: x', 'did you mean "failed"?'],
  ['notify:\n  - on: failed', ':2: notify[1]: give either command: or webhook:'],
  ['policies:\n  - min_reduces: 9\n    max_reduces: 2', 'is above max_reduces'],
])('refuses %j', (yaml, message) => {
  expect(() => load(yaml)).toThrow(message);
});

test('the sample is valid with every commented key switched on, also as Windows saves it', () => {
  const sample = readFileSync(join(projectRoot, 'config/warpbeam.yaml'), 'utf8');
  const full = sample.replace(/^( *)# (?= *(- )?\w+:( |$))/gm, '$1');
  const config = load(`\uFEFF${full.replaceAll('\n', '\r\n')}`);
  expect(config.launch.ssh?.hosts).toHaveLength(2);
  expect(config.policies[0]).toEqual({
    match: { batch: 'nightly', job: 'rollup-*' },
    reduces: 'auto',
    maxReduces: 200,
  });
});
