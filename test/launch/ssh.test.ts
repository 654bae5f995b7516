import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ssh2 from 'ssh2';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { AuthenticationError, UnreachableError } from '../../src/errors.ts';
import { eventually, scratchDirectory } from '../support/cli.ts';
import { freePort, makeKey, startSshd } from '../support/sshd.ts';
import { startProxy } from '../support/tcp-proxy.ts';
import { launchFixture } from './fixture.ts';

afterEach(() => vi.unstubAllEnvs());

async function server(...settings: string[]) {
  const sshd = await startSshd(scratchDirectory(), settings);
  onTestFinished(sshd.stop);
  return sshd;
}
const through = (sshd, ssh = {}) => launchFixture(() => ({ ssh: { ...sshd.config, ...ssh } }));
const connects = async (edge) => expect(await edge.launcher.chooseHost()).toBe(edge.host);
async function refusal(edge) {
  const error = await edge.launcher.chooseHost().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(AuthenticationError);
  return error.message;
}

describe('host keys', () => {
  test('a hashed entry for a kind of key that the server does not prefer is enough', async () => {
    const keys = scratchDirectory();
    const key = makeKey(`${keys}/ecdsa`, 'ecdsa');
    const sshd = await server(`HostKey ${keys}/ecdsa`);
    writeFileSync(sshd.path('known_hosts'), `[127.0.0.1]:${sshd.port} ${key}\n`);
    execFileSync('ssh-keygen', ['-H', '-f', sshd.path('known_hosts')], { stdio: 'ignore' });
    expect(readFileSync(sshd.path('known_hosts'), 'utf8')).toMatch(/^\|1\|/);
    await connects(through(sshd));
  });

  test('patterns, negation and revocation decide as they do for ssh', async () => {
    const sshd = await server();
    const { port, hostKey } = sshd;
    const cases = [
      [`# note\r\n\r\nother,[127.0.0.?]:* ${hostKey} comment\r`, undefined],
      [`[127.0.0.1]:${port} ${makeKey(sshd.path('other'))}`, /is not the one at .*known_hosts:1/],
      [`[127.0.0.1]:${port + 1} ${hostKey}`, /is unknown.*ssh-keyscan -p/],
      [`*,![127.0.0.1]:${port} ${hostKey}`, /is unknown/],
      [`* ${hostKey}\n@revoked * ${hostKey}`, /is revoked at .*known_hosts:2/],
      [`@cert-authority * ${hostKey}`, /host certificates are not supported/],
    ];
    for (const [text, message] of cases) {
      writeFileSync(sshd.path('known_hosts'), `${text}\n`);
      if (message) expect(await refusal(through(sshd))).toMatch(message);
      else await connects(through(sshd));
    }
    expect(sshd.log().match(/Accepted publickey/g)).toHaveLength(1);
  });
});

describe('logging in', () => {
  test('with a passphrase', async () => {
    const sshd = await server();
    const [keyFile, passphraseFile] = [sshd.path('locked'), sshd.path('passphrase')];
    appendFileSync(sshd.path('authorized_keys'), makeKey(keyFile, 'ecdsa', 'open sesame'));
    expect(await refusal(through(sshd, { keyFile }))).toContain('check passphrase_file');
    writeFileSync(passphraseFile, 'open sesame\r\n');
    await connects(through(sshd, { keyFile, passphraseFile }));
  });

  test('with an agent, or with the default keys when the agent is dead', async () => {
    const sshd = await server();
    const agent = sshd.path('agent');
    const process = spawn('ssh-agent', ['-D', '-a', agent], { stdio: 'ignore' });
    onTestFinished(() => void process.kill());
    await eventually(() => existsSync(agent), 'ssh-agent');
    execFileSync('ssh-add', ['-q', sshd.path('user_key')], { env: { SSH_AUTH_SOCK: agent, PATH: '/usr/bin' } });
    vi.stubEnv('HOME', sshd.path(''));
    await connects(through(sshd, { keyFile: undefined, agent }));

    mkdirSync(sshd.path('.ssh'));
    copyFileSync(sshd.path('user_key'), sshd.path('.ssh/id_ed25519'));
    await connects(through(sshd, { keyFile: undefined, agent: sshd.path('no-agent') }));
  });

  test('a wrong, public or missing key says what to do', async () => {
    const sshd = await server();
    makeKey(sshd.path('wrong'));
    expect(await refusal(through(sshd, { keyFile: sshd.path('wrong') }))).toContain('authorized_keys');
    expect(await refusal(through(sshd, { keyFile: sshd.path('wrong.pub') }))).toContain('give the private one');
    expect(await refusal(through(sshd, { keyFile: sshd.path('none') }))).toContain('no such file');
  });

  // OpenSSH checks passwords against the machine's accounts, which a test must not change.
  test.each(['password', 'keyboard-interactive'])(
    'by %s, and a refused password is tried only once',
    async (method) => {
      const home = scratchDirectory({ password: 'wrong\n' });
      writeFileSync(`${home}/known_hosts`, `* ${makeKey(`${home}/key`)}`);
      const tried = [];
      const listener = new ssh2.Server({ hostKeys: [readFileSync(`${home}/key`)] }, (client) => {
        client.on('error', () => {});
        client.on('authentication', (login) => {
          const judge = (password) =>
            tried.push(password) && password === ' right ' ? login.accept() : login.reject();
          if (login.method !== method) login.reject();
          else if (method === 'password') judge(login.password);
          else login.prompt('Password:', ([password]) => judge(password));
        });
        client.on('session', (accept) =>
          accept().on('exec', (start, _, { command }) => {
            const [channel, shell] = [start(), spawn('sh', ['-c', command])];
            shell.stdout.pipe(channel).pipe(shell.stdin);
            onTestFinished(() => void shell.kill());
          }),
        );
      }).listen(0, '127.0.0.1');
      await once(listener, 'listening');
      onTestFinished(() => void listener.close());
      const hosts = [{ host: '127.0.0.1', port: listener.address().port }];
      const edge = through({
        config: {
          hosts,
          user: 'etl',
          passwordFile: `${home}/password`,
          knownHosts: [`${home}/known_hosts`],
          timeoutSeconds: 30,
        },
      });
      await refusal(edge);
      expect(await refusal(edge)).toContain(`correct ${home}/password`);
      writeFileSync(`${home}/password`, ' right \n');
      await connects(edge);
      expect(tried).toEqual(['wrong', ' right ']);
    },
  );

  test('through a jump host, whose key is checked too', async () => {
    const [jump, sshd] = [await server(), await server()];
    expect(await through(sshd, { jump: { ...jump.config, ...jump.address } }).output(['echo', 'hi'])).toBe('hi\n');
    expect(jump.log()).toContain('Accepted publickey');
    const unknown = { ...jump.config, ...jump.address, knownHosts: sshd.config.knownHosts };
    expect(await refusal(through(sshd, { jump: unknown }))).toContain(`${jump.port}: its host key`);
  });
});

test.each(['dash', 'tcsh'])('a banner, a noisy profile and %s as the login shell are harmless', async (shell) => {
  const home = scratchDirectory({
    banner: 'Authorised use only\n',
    login: `printf 'no line end'; echo oh >&2; timeout 0.1 cat; exec ${shell} -c "$SSH_ORIGINAL_COMMAND"`,
  });
  const edge = through(await server(`Banner ${home}/banner`, `ForceCommand sh ${home}/login`));
  const word = `a "b" 'c' !d $(e)\nf`;
  expect(await edge.output(['printf', '%s', word])).toBe(word);
  expect(await edge.launcher.runTool(edge.host, ['printf', '%s', word])).toEqual({ code: 0, stdout: word, stderr: '' });
});

test('50 drivers share one connection and one session, and outlive sshd', async () => {
  const sshd = await server('MaxSessions 1');
  const edge = through(sshd);
  execFileSync('mkfifo', [join(edge.home, 'gate')]);
  const tags = await Promise.all(Array.from({ length: 50 }, () => edge.start('exec 3<>gate; read -rN1 <&3')));
  expect(sshd.log().match(/Accepted publickey/g)).toHaveLength(1);
  await sshd.stop();
  await expect(edge.launcher.inspect(edge.host, tags)).rejects.toThrow(UnreachableError);
  await sshd.start();
  const states = async () => [...(await edge.launcher.inspect(edge.host, tags)).values()].map(({ state }) => state);
  expect(await states()).toEqual(tags.map(() => ({ kind: 'running' })));
  writeFileSync(join(edge.home, 'gate'), 'x'.repeat(50));
  await eventually(async () => (await states()).every(({ code }) => code === 0), 'all to exit');
});

test('a launch whose answer is lost times out, and repeating it is harmless', async () => {
  const sshd = await server();
  const proxy = await startProxy(sshd.port);
  onTestFinished(proxy.close);
  writeFileSync(sshd.path('known_hosts'), `* ${sshd.hostKey}`);
  const edge = through(sshd, { hosts: [{ host: '127.0.0.1', port: proxy.port }], timeoutSeconds: 3 });
  await connects(edge);
  proxy.halfOpen(false);
  const request = edge.request('echo started >> starts');
  await expect(edge.launcher.launch(edge.host, request)).rejects.toThrow('no answer in 3 s');
  await edge.written('starts');
  await edge.launcher.launch(edge.host, request);
  expect([await edge.ended(request.tag), edge.read('starts')]).toEqual([{ kind: 'exited', code: 0 }, 'started\n']);
});

test('a second edge node is chosen when the first is down, and `local` needs neither', async () => {
  const sshd = await server();
  const edge = through(sshd, { hosts: [{ host: '127.0.0.1', port: await freePort() }, sshd.address] });
  expect(await edge.launcher.chooseHost()).toBe(`127.0.0.1:${sshd.port}`);
  await sshd.stop();
  await expect(edge.launcher.chooseHost()).rejects.toThrow(UnreachableError);
  expect((await edge.launcher.runTool('local', ['echo', 'here'])).stdout).toBe('here\n');
});

test("relative and ~/ paths start at the launch user's home", async () => {
  const sshd = await server();
  mkdirSync(sshd.path('work'));
  writeFileSync(sshd.path('env'), 'FROM=file');
  const edge = launchFixture(() => ({ ssh: sshd.config, runDir: 'runs', envFile: '~/env', confDir: '~/work' }));
  const output = await edge.output('echo $FROM $PWD $HADOOP_CONF_DIR $0', { cwd: '~/work' });
  expect(output).toContain(`file ${sshd.path('work')} ${sshd.path('work')} ${sshd.path('runs')}/test-`);
});
