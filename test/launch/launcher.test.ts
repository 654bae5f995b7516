import fc from 'fast-check';
import { execFileSync, spawn } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { AuthenticationError, InputError, UnreachableError } from '../../src/errors.ts';
import { callScript, commandLine, libraryScript, requestScript } from '../../src/launch/script.ts';
import { limits } from '../../src/limits.ts';
import { eventually } from '../support/cli.ts';
import { launchFixture, newTag } from './fixture.ts';

const exited = (code: number) => ({ kind: 'exited', code });
const statOf = (pid) => readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
const alive = (pid) => existsSync(`/proc/${Number(pid)}`) && statOf(Number(pid))[0] !== 'Z';
const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();

/** A launcher whose own `name` command is this script, to break a launch at that step. */
function withCommand(name: string, script: string) {
  const edge = launchFixture(undefined, { [`bin/${name}`]: `#!/bin/bash\nPATH=\${PATH#*:}\n${script}\n` });
  chmodSync(join(edge.home, 'bin', name), 0o755);
  const path = process.env.PATH;
  process.env.PATH = `${edge.home}/bin:${path}`;
  onTestFinished(() => void (process.env.PATH = path));
  return edge;
}

describe('a driver', () => {
  test('gets its arguments unchanged', async () => {
    const edge = launchFixture();
    const awkward = [
      '',
      ' a  b ',
      `it's "so"`,
      '$(touch x) `y` $HOME',
      'one\ntwo\n',
      '*',
      '\\',
      '-n',
      '!!',
      'é日本\x01\x7f',
    ];
    const word = fc.string({ unit: 'binary' }).filter((text) => !text.includes('\0'));
    const words = [...awkward, ...fc.sample(word, { seed: 1, numRuns: 200 })];
    expect((await edge.output(['printf', '%s\\0', ...words])).split('\0').slice(0, -1)).toEqual(words);
    await expect(edge.start(['echo', 'a\0b'])).rejects.toThrow(InputError);
  });

  test('leaves its streams and status, in a private directory', async () => {
    const edge = launchFixture();
    const tag = await edge.start('echo out; echo one >&2; echo two > /dev/stderr; exit 7');
    expect(await edge.ended(tag)).toEqual(exited(7));
    expect([await edge.log(tag), await edge.log(tag, 'stderr')]).toEqual(['out\n', 'one\ntwo\n']);
    for (const name of ['', tag, `${tag}/stdout`, `${tag}/step.sh`]) {
      expect(statSync(join(edge.config.runDir, name)).mode & 0o077).toBe(0);
    }
  });

  test('has a new session, no input, no ignored signal, no stray file and the normal umask', async () => {
    const edge = launchFixture();
    const [session, umask, input] = (await edge.output('cut -d" " -f6 /proc/$$/stat; umask; wc -c')).split('\n');
    expect(session).not.toBe(statOf(process.pid)[3]);
    expect([parseInt(umask, 8), input]).toEqual([process.umask(), '0']);
    expect(await edge.output(['grep', 'SigIgn', '/proc/self/status'])).toMatch(/\t0+\n/);
    expect(await edge.output(['ls', '/proc/self/fd'])).toBe(execFileSync('ls', ['/proc/self/fd']).toString());
  });

  test('gets the env file, then the config, then the request, and its tag', async () => {
    const edge = launchFixture((home) => ({ envFile: `${home}/env`, env: { B: 'config', C: 'config' } }), {
      env: 'set -eu; echo noise; A=file; export B=file; declare -x D=file; IFS=x; umask 027; false || true; PATH=/nowhere',
    });
    const tag = newTag();
    const words = ['/bin/sh', '-c', 'echo $A $B $C $D $PATH $WARPBEAM_TAG; umask'];
    expect(await edge.output(words, { tag, env: { C: 'job' } })).toBe(`file config job file /nowhere ${tag}\n0027\n`);
  });

  test('runs the configured hadoop, whose directory is first on PATH', async () => {
    const edge = launchFixture((home) => ({ hadoop: `${home}/b in/hadoop3` }), {
      'b in/hadoop3': '#!/bin/sh\necho "$1 $PATH"',
    });
    chmodSync(edge.config.hadoop, 0o755);
    expect(await edge.output(['hadoop', 'jar'])).toBe(`jar ${edge.home}/b in:${process.env.PATH}\n`);
  });

  test('fails alone when its command or directory is missing', async () => {
    const edge = launchFixture();
    expect(await edge.ended(await edge.start(['no-such-command']))).toEqual(exited(127));
    const tag = await edge.start(['true'], { cwd: '/no/such' });
    expect(await edge.ended(tag)).toEqual(exited(126));
    expect(await edge.log(tag, 'stderr')).toContain('cannot enter the directory /no/such');
  });

  test('is still running while it is suspended', async () => {
    const edge = launchFixture();
    const tag = await edge.start('echo $$ > pid; kill -STOP $$; exit 3');
    const pid = Number(await edge.written('pid'));
    await eventually(() => statOf(pid)[0] === 'T', 'the stop');
    await edge.output(['sleep', '0.2']);
    process.kill(pid, 'SIGCONT');
    expect(await edge.ended(tag)).toEqual(exited(3));
  });

  test('takes its leftovers with it when it fails', async () => {
    const edge = launchFixture();
    expect(await edge.ended(await edge.start('sleep 60 & echo $! > pid; kill -9 $$'))).toEqual(exited(137));
    expect(alive(edge.read('pid'))).toBe(false);
  });
});

describe('at most once', () => {
  test('however many launchers race', async () => {
    const edge = launchFixture();
    const request = edge.request('echo started >> starts');
    await Promise.all(Array.from({ length: 6 }, () => edge.otherLauncher().launch('local', request)));
    expect(await edge.ended(request.tag)).toEqual(exited(0));
    await edge.otherLauncher().launch('local', request);
    expect(edge.read('starts')).toBe('started\n');
  });

  test('a stop bars a launch that comes late', async () => {
    const edge = launchFixture();
    const request = edge.request('echo started > starts');
    expect(await edge.state(request.tag)).toEqual({ kind: 'unclaimed' });
    await edge.launcher.stop('local', request.tag, 'TERM');
    await edge.launcher.launch('local', request);
    expect([await edge.state(request.tag), edge.read('starts')]).toEqual([{ kind: 'never-started' }, '']);
  });

  test.each([
    ['before the claim', 'ln', 'kill -9 $PPID', 'unclaimed'],
    ['after the claim', 'ln', 'ln "$@"; kill -9 $PPID', 'never-started'],
    ['by a failed rename', 'mv', 'exit 1', 'never-started'],
    ['by a full disk', 'mkdir', '[[ $1 == -p ]] && exec mkdir "$@"; echo No space left >&2; exit 1', 'unclaimed'],
  ])('a launch ended %s starts nothing and says so', async (_, command, script, kind) => {
    const edge = withCommand(command, script);
    const request = edge.request('echo started > starts');
    await expect(edge.launcher.launch('local', request)).rejects.toThrow(UnreachableError);
    expect([await edge.ended(request.tag), edge.read('starts')]).toEqual([{ kind }, '']);
  });

  test('a launch whose caller vanishes after the claim goes on', async () => {
    const edge = withCommand('mv', 'echo yes > claimed; until [[ -e cut ]]; do sleep 0.05; done; mv "$@"');
    const caller = edge.otherLauncher();
    const request = edge.request('echo started >> starts');
    const launch = caller.launch('local', request);
    await edge.written('claimed');
    caller.close();
    await expect(launch).rejects.toThrow(UnreachableError);
    expect(await edge.state(request.tag)).toEqual({ kind: 'running' });
    writeFileSync(join(edge.home, 'cut'), '');
    expect([await edge.ended(request.tag), edge.read('starts')]).toEqual([exited(0), 'started\n']);
  });

  test('a removed run directory keeps its claim and its status', async () => {
    const edge = launchFixture();
    const request = edge.request('echo started >> starts; until [[ -e go ]]; do sleep 0.05; done; exit 4');
    await edge.launcher.launch('local', request);
    await edge.written('starts');
    await edge.launcher.remove('local', [request.tag]);
    rmSync(join(edge.config.runDir, request.tag), { recursive: true });
    writeFileSync(join(edge.home, 'go'), '');
    expect(await edge.ended(request.tag)).toEqual(exited(4));
    await edge.launcher.remove('local', [request.tag]);
    await edge.otherLauncher().launch('local', request);
    expect([await edge.state(request.tag), edge.read('starts')]).toEqual([exited(4), 'started\n']);
  });

  test('with every file wiped, a driver is still found, and is then gone', async () => {
    const edge = launchFixture();
    const request = edge.request('echo started >> starts; sleep 60');
    await edge.launcher.launch('local', request);
    await edge.written('starts');
    rmSync(edge.config.runDir, { recursive: true });
    await edge.otherLauncher().launch('local', request);
    expect(await edge.state(request.tag)).toEqual({ kind: 'running' });
    await edge.launcher.stop('local', request.tag, 'KILL');
    expect([await edge.ended(request.tag), edge.read('starts')]).toEqual([{ kind: 'gone' }, 'started\n']);
  });

  test('a missing env file leaves the tag unclaimed', async () => {
    const edge = launchFixture((home) => ({ envFile: `${home}/env` }));
    const request = edge.request(['true']);
    await expect(edge.launcher.launch('local', request)).rejects.toThrow('check launch.env_file');
    expect(await edge.state(request.tag)).toEqual({ kind: 'unclaimed' });
  });

  test('a tag cannot name another directory', async () => {
    await expect(launchFixture().launcher.remove('local', ['../x'])).rejects.toThrow('not a valid attempt tag');
  });
});

describe('processes', () => {
  test('a driver whose wrapper is killed runs on, even with no environment, and is then gone', async () => {
    const edge = launchFixture();
    const tag = await edge.start(['env', '-i', '/bin/sh', '-c', 'echo $PPID $$ > pids; exec sleep 60']);
    const [wrapper, driver] = (await edge.written('pids')).split(' ').map(Number);
    process.kill(-wrapper, 'SIGKILL');
    await eventually(() => !alive(wrapper), 'the wrapper to die');
    expect(await edge.state(tag)).toEqual({ kind: 'running' });
    process.kill(driver, 'SIGKILL');
    expect(await edge.ended(tag)).toEqual({ kind: 'gone' });
  });

  test('stop reaches orphans and other sessions, and KILL what ignores TERM', async () => {
    const edge = launchFixture();
    const tag = await edge.start(`
      (env -i sleep 60 & echo $! > orphan); (setsid sleep 60 & echo $! > daemon)
      trap '' TERM; echo $$ > driver; sleep 60`);
    const driver = await edge.written('driver');
    await edge.launcher.stop('local', tag, 'TERM');
    await eventually(() => !alive(edge.read('orphan')) && !alive(edge.read('daemon')), 'the children to end');
    expect([alive(driver), await edge.state(tag)]).toEqual([true, { kind: 'running' }]);
    await edge.launcher.stop('local', tag, 'KILL');
    expect(await edge.ended(tag)).toEqual(exited(137));
  });

  test.each([
    ['a recycled pid', (started) => `${started - 1} PID ${boot} ${hostname()}`, 'gone'],
    ['a pid from before a reboot', (started) => `${started} PID other-boot ${hostname()}`, 'gone'],
    ['a pid on another machine', (started) => `${started} PID other-boot other-host`, 'running'],
  ])('%s is never signalled', async (_, identity, kind) => {
    const edge = launchFixture();
    const stranger = spawn('bash', ['-c', 'set -m; sleep 5 & echo $! > child; wait'], {
      detached: true,
      cwd: edge.home,
    });
    const child = Number(await edge.written('child'));
    onTestFinished(() => void process.kill(child));
    const tag = newTag();
    const line = `PID ${identity(Number(statOf(stranger.pid)[19]))} stage`.replaceAll('PID', String(stranger.pid));
    mkdirSync(join(edge.config.runDir, '.claims'), { recursive: true });
    writeFileSync(join(edge.config.runDir, '.claims', tag), `___\n${line}\n`);
    await edge.launcher.stop('local', tag, 'KILL');
    expect([await edge.state(tag), alive(stranger.pid), alive(child)]).toEqual([{ kind }, true, true]);
  });
});

describe('logs', () => {
  test('only ids logged as submitted count, on either stream', async () => {
    const edge = launchFixture();
    const tag = await edge.start(`
      echo 'application_1_0009 RUNNING job_local1_0001'
      printf 'INFO Submitted appli' >&2; sleep 0.1; echo 'cation application_1_0001' >&2
      sleep 0.1; echo 'INFO Submitted application application_1_0002'`);
    await edge.ended(tag);
    const { submittedIds, ranLocally } = await edge.report(tag);
    expect([submittedIds.sort(), ranLocally]).toEqual([['application_1_0001', 'application_1_0002'], false]);
    const local = await edge.start(['echo', 'INFO mapreduce.Job: Running job: job_local77_0001']);
    await edge.ended(local);
    expect((await edge.report(local)).ranLocally).toBe(true);
  });

  test('past the limit the driver goes on, and its ids and last words are kept', async () => {
    const edge = launchFixture();
    const usual = { ...limits };
    Object.assign(limits, { logBytes: 2 * 1024 ** 2, logTailBytes: 1024 });
    onTestFinished(() => void Object.assign(limits, usual));
    const tag = await edge.start(
      'set -e; seq 1000000; echo Submitted application application_1_0003; seq 100000; echo end',
    );
    expect(await edge.ended(tag)).toEqual(exited(0));
    expect((await edge.report(tag)).submittedIds).toEqual(['application_1_0003']);
    const first = await edge.launcher.readLog('local', tag, 'stdout', 0);
    expect([first.bytes.length, first.nextOffset]).toEqual([1024 ** 2, 1024 ** 2]);
    const last = await edge.launcher.readLog('local', tag, 'stdout', -2000);
    expect(last.bytes.toString()).toMatch(/part of this log was dropped.*100000\nend\n$/s);
    expect(last.nextOffset).toBeLessThan(limits.logBytes + 2000);
  });

  test('are read as bytes from any offset, while the driver runs', async () => {
    const edge = launchFixture();
    const tag = await edge.start(String.raw`printf 'a\0\377\n'; sleep 60`);
    await eventually(() => edge.log(tag), 'the log');
    const read = (offset: number, name = tag) => edge.launcher.readLog('local', name, 'stdout', offset);
    expect(await read(1)).toEqual({ bytes: Buffer.from([0, 255, 10]), nextOffset: 4 });
    expect(await read(-99)).toMatchObject({ nextOffset: 4 });
    expect(await read(4)).toEqual({ bytes: Buffer.alloc(0), nextOffset: 4 });
    expect(await read(-5, newTag())).toEqual({ bytes: Buffer.alloc(0), nextOffset: 0 });
  });
});

test('a tool gives its output and status, and does not hold up a poll', async () => {
  const edge = launchFixture(() => ({ env: { WHO: 'tool' } }));
  const script = `until [ -e ${edge.home}/go ]; do sleep 0.05; done; echo $WHO; echo oh >&2; exit 3`;
  const tool = edge.launcher.runTool('local', ['sh', '-c', script]);
  await edge.output(['touch', 'go']);
  expect(await tool).toEqual({ code: 3, stdout: 'tool\n', stderr: 'oh' });
});

describe('Kerberos', () => {
  function withKinit(script: string) {
    const edge = launchFixture(
      (home) => ({
        kerberos: { principal: 'etl@TEST', keytab: '/keys/etl' },
        env: { PATH: `${home}/bin:/usr/bin:/bin` },
      }),
      { 'bin/kinit': `#!/bin/bash\n${script}\n` },
    );
    chmodSync(join(edge.home, 'bin/kinit'), 0o755);
    return edge;
  }

  test('a driver gets a private cache from the keytab', async () => {
    const edge = withKinit('echo "$3 $6" > "${5#FILE:}"');
    expect(await edge.output('cat "${KRB5CCNAME#FILE:}"; stat -c %a "${KRB5CCNAME#FILE:}"')).toBe(
      '/keys/etl etl@TEST\n600\n',
    );
  });

  test('the cache is kept fresh while a driver runs', async () => {
    const edge = withKinit('date +%N > "${5#FILE:}"');
    const request = edge.request(
      'cache=${KRB5CCNAME#FILE:}; first=$(<$cache); until [[ $(<$cache) != $first ]]; do sleep 0.1; done',
    );
    const wrapper = `${requestScript(edge.config, request)}wb_ticket_seconds=0.2; ${callScript(edge.config, 'wb_wrapper', request.tag, 'x')}`;
    execFileSync('bash', ['--norc'], { input: libraryScript() + commandLine('wb_detach', request.tag, wrapper) });
    expect(await edge.ended(request.tag)).toEqual(exited(0));
  });

  test("the REST client's cache is not handed on", async () => {
    vi.stubEnv('KRB5CCNAME', 'FILE:/rest-client');
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await launchFixture().output('echo "cache $KRB5CCNAME"')).toMatch(/^cache (?!FILE:\/rest-client)/);
  });

  test('a refusal leaves the tag unclaimed', async () => {
    const edge = withKinit('echo "kinit: Preauthentication failed" >&2; exit 1');
    const request = edge.request(['true']);
    const error = await edge.launcher.launch('local', request).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(AuthenticationError);
    expect(error.message).toContain('Preauthentication failed');
    expect(await edge.state(request.tag)).toEqual({ kind: 'unclaimed' });
  });
});
