import { statSync } from 'node:fs';
import type { Readable } from 'node:stream';
import ssh2, { type Client, type ServerHostKeyAlgorithm } from 'ssh2';
import type { SshAddress, SshConfig, SshLogin } from '../../config/types.ts';
import { AuthenticationError, messageOf, UnreachableError } from '../../errors.ts';
import { bootstrap, type Channel } from '../channel.ts';
import { KnownHost } from './known-hosts.ts';
import { loginMethods } from './login.ts';

type Target = SshAddress & SshLogin;

const keepaliveMs = 15_000;
const passwordPauseMs = 15 * 60_000;

/** A refused password is not tried at every poll, which would lock the account. Saving its file again ends the pause. */
const refusedPasswords = new Map<string, number>();

function passwordAttempt({ host, port, user, passwordFile }: Target): string | undefined {
  return passwordFile && `${user}@${host}:${port} ${passwordFile} ${statSync(passwordFile).mtimeMs}`;
}

function credentials(target: Target): { known: KnownHost; methods: ssh2.AnyAuthMethod[]; attempt?: string } {
  try {
    const methods = loginMethods(target);
    const attempt = passwordAttempt(target);
    if (attempt && performance.now() < (refusedPasswords.get(attempt) ?? 0)) {
      throw new Error(`the password of ${target.user} was refused; correct ${target.passwordFile}`);
    }
    return { known: new KnownHost(target, target.knownHosts), methods, attempt };
  } catch (error) {
    throw new AuthenticationError(`${target.host}:${target.port}: ${messageOf(error)}`);
  }
}

/** Resolves once logged in. Every failure, then or later, aborts `lifetime` instead. */
function logIn(target: Target, lifetime: AbortController, sock?: Readable): Promise<Client> {
  lifetime.signal.throwIfAborted();
  const { known, methods, attempt } = credentials(target);
  const name = `${target.host}:${target.port}`;
  const refuse = (cause: string): void => lifetime.abort(new AuthenticationError(`${name}: ${cause}`));
  const client = new ssh2.Client();
  lifetime.signal.addEventListener('abort', () => client.end().destroy());
  client.on('close', () => lifetime.abort(new UnreachableError(`${name}: the SSH connection was lost`)));
  client.on('error', (error) => {
    // The next way to log in is still to be tried.
    if (error.level === 'agent') return;
    if (error.level === 'client-authentication' || /too many authentication failures/i.test(error.message)) {
      if (attempt) refusedPasswords.set(attempt, performance.now() + passwordPauseMs);
      const tried = [...new Set(methods.map((method) => method.type))].join(', ');
      refuse(
        `the login of ${target.user} was refused (tried ${tried}); check the user and its authorized_keys or password`,
      );
    } else if (/no matching host key/i.test(error.message)) {
      refuse(`it has no host key of the kind in ${target.knownHosts.join(' or ')}; check its keys and add one`);
    } else {
      const cause = error.message || (error as NodeJS.ErrnoException).code;
      lifetime.abort(new UnreachableError(`${name}: ${cause}; check the address and that sshd is running`));
    }
  });
  const serverHostKey = known.algorithms as ServerHostKeyAlgorithm[];
  client.connect({
    host: target.host,
    port: target.port,
    sock,
    username: target.user,
    authHandler: methods,
    algorithms: serverHostKey.length > 0 ? { serverHostKey } : undefined,
    // ssh2 refuses a key only for a literal false, returned at once.
    hostVerifier: (key: Buffer): boolean => {
      const objection = known.objection(key);
      if (objection) refuse(objection);
      return objection === undefined;
    },
    keepaliveInterval: keepaliveMs,
    // The caller's deadline covers the whole of connecting.
    readyTimeout: 0,
  });
  return new Promise((resolve) => client.on('ready', () => resolve(client.setNoDelay(true))));
}

async function tunnel(jump: Target, to: SshAddress, lifetime: AbortController): Promise<Readable> {
  const client = await logIn(jump, lifetime);
  return new Promise((resolve, reject) =>
    client.forwardOut('127.0.0.1', 0, to.host, to.port, (error, stream) => {
      if (!error) return resolve(stream);
      reject(new UnreachableError(`the jump host ${jump.host} cannot reach ${to.host}:${to.port}: ${error.message}`));
    }),
  );
}

/** One connection with one channel, which is within any MaxSessions. */
export async function openSshChannel(ssh: SshConfig, address: SshAddress, lifetime: AbortController): Promise<Channel> {
  const client = await logIn({ ...ssh, ...address }, lifetime, ssh.jump && (await tunnel(ssh.jump, address, lifetime)));
  const failure = (cause: string): Error => new UnreachableError(`${address.host}:${address.port}: ${cause}`);
  return new Promise((resolve, reject) =>
    // This line means the same to sh, csh and fish.
    client.exec(`bash --norc -c '${bootstrap}'`, (error, stream) => {
      if (error) return reject(failure(error.message));
      stream.on('close', (code?: number | null) => {
        const advice = typeof code === 'number' ? ` with status ${code}; ${ssh.user} must be able to run bash` : '';
        lifetime.abort(failure(`the shell ended${advice}`));
      });
      resolve({ stdin: stream, stdout: stream, stderr: stream.stderr });
    }),
  );
}
