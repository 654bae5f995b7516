import { existsSync } from 'node:fs';
import ssh2, { type AnyAuthMethod, type ParsedKey } from 'ssh2';
import { configDefaults } from '../../config/defaults.ts';
import { expandPath } from '../../config/paths.ts';
import type { SshLogin } from '../../config/types.ts';
import { readText } from '../../input/text.ts';

const readSecret = (file: string): string => readText(file).replace(/\n$/, '');

function readKey(file: string, login: SshLogin): ParsedKey | Error {
  return ssh2.utils.parseKey(readText(file), login.passphraseFile && readSecret(login.passphraseFile));
}

function namedKey(file: string, login: SshLogin): ParsedKey {
  const key = readKey(file, login);
  if (key instanceof Error) {
    const advice = /passphrase/i.test(key.message) ? 'check passphrase_file' : 'give a key that ssh-keygen made';
    throw new Error(`cannot use the key ${file} (${key.message}); ${advice}`);
  }
  if (!key.isPrivateKey()) throw new Error(`${file} is a public key; give the private one`);
  return key;
}

function defaultKeys(login: SshLogin): ParsedKey[] {
  return configDefaults.keyFiles
    .map((file) => expandPath(file))
    .filter((file) => existsSync(file))
    .map((file) => readKey(file, login))
    .filter((key): key is ParsedKey => !(key instanceof Error));
}

/** The ways to log in, in the order to try them. With no key or password named, the usual keys follow the agent. */
export function loginMethods(login: SshLogin): AnyAuthMethod[] {
  const { user: username, agent } = login;
  const useDefaults = !login.keyFile && !login.passwordFile;
  const keys = login.keyFile ? [namedKey(login.keyFile, login)] : useDefaults ? defaultKeys(login) : [];
  const methods: AnyAuthMethod[] = keys.map((key) => ({ type: 'publickey', username, key }));
  if (agent) methods.splice(login.keyFile ? 1 : 0, 0, { type: 'agent', username, agent });
  if (login.passwordFile) {
    const password = readSecret(login.passwordFile);
    methods.push(
      { type: 'password', username, password },
      {
        type: 'keyboard-interactive',
        username,
        prompt: (_name, _instructions, _language, prompts, answer) => answer(prompts.map(() => password)),
      },
    );
  }
  if (methods.length === 0) throw new Error('there is no key to log in with; set key_file, agent or password_file');
  return methods;
}
