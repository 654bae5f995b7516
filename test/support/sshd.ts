import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import type { SshConfig } from '../../src/config/types.ts';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Makes a key pair and returns the public key as known_hosts spells it. */
export function makeKey(file: string, type = 'ed25519', passphrase = '') {
  execFileSync('ssh-keygen', ['-q', '-t', type, '-a', '1', '-N', passphrase, '-C', '', '-f', file]);
  return readFileSync(`${file}.pub`, 'utf8').trim();
}

/** A real OpenSSH server for the current user on loopback, with throwaway keys in `directory`. */
export async function startSshd(directory: string, settings: string[] = []) {
  mkdirSync(directory, { recursive: true });
  const path = (name: string) => join(directory, name);
  const port = await freePort();
  const hostKey = makeKey(path('host_key'));
  writeFileSync(path('authorized_keys'), `${makeKey(path('user_key'))}\n`);
  writeFileSync(path('known_hosts'), `[127.0.0.1]:${port} ${hostKey}\n`);
  const lines = [
    ...settings,
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${path('host_key')}`,
    `AuthorizedKeysFile ${path('authorized_keys')}`,
    // An empty home keeps the developer's own profile out of the tests.
    `SetEnv HOME=${directory}`,
    'PidFile none',
    'StrictModes no',
    'UsePAM no',
    'PasswordAuthentication no',
    'KbdInteractiveAuthentication no',
  ];
  // OpenSSH 9.8 and later shut out an address that fails to log in, as these tests do.
  if (readFileSync('/usr/sbin/sshd').includes('persourcepenalties')) lines.push('PerSourcePenalties no');
  writeFileSync(path('sshd_config'), lines.join('\n'));
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });

  let server: ChildProcess | undefined;
  let log = '';
  function start() {
    const child = spawn('/usr/sbin/sshd', ['-D', '-e', '-f', path('sshd_config')], {
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    server = child;
    return new Promise<void>((resolve, reject) => {
      child.stderr.on('data', (text) => {
        log += text;
        if (String(text).includes('Server listening')) resolve();
      });
      child.on('exit', () => reject(new Error(`sshd ended: ${log.slice(-500)}`)));
    });
  }
  /** Ends the listener and its connections. */
  async function stop() {
    const child = server;
    server = undefined;
    if (!child || child.exitCode !== null) return;
    const connections = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8').match(/\d+/g) ?? [];
    for (const pid of connections) killIfThere(Number(pid));
    child.kill();
    await once(child, 'exit');
    child.stderr.destroy();
  }
  await start();

  const address = { host: '127.0.0.1', port };
  const config: SshConfig = {
    hosts: [address],
    user: userInfo().username,
    keyFile: path('user_key'),
    knownHosts: [path('known_hosts')],
    timeoutSeconds: 30,
  };
  return { port, address, hostKey, config, path, start, stop, log: () => log };
}

export function killIfThere(pid: number, signal: NodeJS.Signals = 'SIGKILL') {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
