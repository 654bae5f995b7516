import { existsSync } from 'node:fs';
import * as z from 'zod';
import { InputError } from '../errors.ts';
import { duration, field, integer, oneOrList, text } from '../input/fields.ts';
import { quoted } from '../input/suggest.ts';
import { parseInteger } from '../input/values.ts';
import { configDefaults as defaults } from './defaults.ts';
import { thisUser } from './paths.ts';
import type { SshConfig, SshLogin } from './types.ts';

const portRange = { min: 1, max: 65_535 };

const address = field((typed) => {
  const [, user, bracketed, name, port] =
    /^(?:([^\s:]+)@)?(?:\[([\w:.%-]+)\]|(\w[\w.-]*))(?::(\d+))?$/.exec(typed.trim()) ?? [];
  const host = bracketed ?? name;
  if (!host)
    throw new InputError(
      `${quoted(typed.replace(/.*@/s, ''))} is not a host; write host, user@host:2222 or "[::1]:22"`,
    );
  return { user, host, port: port === undefined ? undefined : parseInteger(port, portRange) };
});

const loginFields = z.strictObject({
  port: integer(portRange).prefault(defaults.sshPort).describe('For hosts that name none.'),
  user: text.optional().describe('The login name. Default: yours.'),
  key_file: text.optional().describe('A private key.'),
  passphrase_file: text.optional().describe("A file that holds the key's passphrase."),
  password_file: text.optional().describe('A file that holds the login password.'),
  agent: text.optional().describe('An ssh-agent socket, or `true` for `$SSH_AUTH_SOCK`.'),
  known_hosts: oneOrList(text)
    .optional()
    .describe(
      `Files of trusted host keys. Default: ${defaults.knownHosts.map((file) => `\`${file}\``).join(' and ')}.`,
    ),
});

export const sshFields = z
  .strictObject({
    hosts: oneOrList(address).optional().describe('Edge nodes in order of preference, each `[user@]host[:port]`.'),
    host: address.optional().describe('One edge node, instead of `hosts`.'),
    ...loginFields.shape,
    jump: z
      .union([address, z.strictObject({ host: address, ...loginFields.shape })])
      .optional()
      .describe('A jump host: `[user@]host[:port]`, or `host` with login keys of its own.'),
    timeout: duration({ min: 0.001, max: 3600 })
      .prefault(defaults.sshTimeout)
      .describe('For connecting, and for each reply.'),
  })
  .transform(({ host, hosts, ...ssh }, context) => {
    const all = hosts ?? (host ? [host] : []);
    const users = new Set([ssh.user, ...all.map(({ user }) => user)].filter(Boolean));
    if (all.length === 0 || (host && hosts)) context.addIssue('give either host: or hosts:');
    if (users.size > 1) context.addIssue('more than one user is named; all edge nodes take the same one');
    return { ...ssh, hosts: all, user: [...users][0] };
  });

type TypedLogin = Partial<z.output<typeof loginFields>>;
type LocalPath = (path: string) => string;

export function toSshConfig(typed: z.output<typeof sshFields>, localPath: LocalPath): SshConfig {
  const config: SshConfig = {
    hosts: typed.hosts.map(({ host, port }) => ({ host, port: port ?? typed.port })),
    ...toLogin(typed, localPath),
    timeoutSeconds: typed.timeout,
  };
  if (!typed.jump) return config;

  const { host, ...own } = typed.jump;
  const [target, login]: [z.output<typeof address>, TypedLogin] =
    typeof host === 'string' ? [{ user: own.user, port: own.port, host }, {}] : [host, own];
  // The edge node's password is not handed to another machine unasked.
  const credentials = hasCredentials(login) ? login : { ...typed, password_file: undefined };
  const user = target.user ?? login.user ?? typed.user;
  const jumpLogin = toLogin({ ...credentials, user, known_hosts: login.known_hosts ?? typed.known_hosts }, localPath);
  return {
    ...config,
    jump: { host: target.host, port: target.port ?? login.port ?? Number(defaults.sshPort), ...jumpLogin },
  };
}

function hasCredentials(typed: TypedLogin): boolean {
  return Boolean(typed.key_file ?? typed.password_file ?? (typed.agent && !isOff(typed.agent)));
}

function isOff(agent: string): boolean {
  return /^(false|no|off|none)$/i.test(agent);
}

/** With no way to log in given, it tries what `ssh` would: the running agent, or else the usual key. */
function toLogin(typed: TypedLogin, localPath: LocalPath): SshLogin {
  const { agent: wanted = String(!hasCredentials(typed)) } = typed;
  const agent = isOff(wanted)
    ? undefined
    : /^(true|yes|on)$/i.test(wanted)
      ? process.env.SSH_AUTH_SOCK
      : localPath(wanted);
  const usualKey = hasCredentials(typed) || agent ? undefined : defaults.keyFiles.map(localPath).find(existsSync);
  return {
    user: typed.user ?? thisUser(),
    keyFile: typed.key_file ? localPath(typed.key_file) : usualKey,
    passphraseFile: typed.passphrase_file && localPath(typed.passphrase_file),
    passwordFile: typed.password_file && localPath(typed.password_file),
    agent,
    knownHosts: (typed.known_hosts ?? defaults.knownHosts).map(localPath),
  };
}
