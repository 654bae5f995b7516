import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { LaunchConfig } from '../config/types.ts';
import { InputError } from '../errors.ts';
import { limits } from '../limits.ts';
import { packagePath } from '../package-path.ts';
import type { LaunchRequest } from './types.ts';

export const toolSeconds = 120;
const ticketRefreshSeconds = 300;
const shellFiles = ['call', 'record', 'control', 'overlay', 'environment', 'start', 'wrapper'];

type Word = string | number;

function quote(word: Word): string {
  const text = String(word);
  if (text.includes('\0')) throw new InputError('a command or variable holds a NUL character; remove it');
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

export const commandLine = (...words: Word[]): string => words.map(quote).join(' ');

export const nonce = (): string => randomBytes(12).toString('hex');

/** Defines the functions of shell/ in a new shell. */
export function libraryScript(): string {
  const source = shellFiles.map((name) => readFileSync(packagePath(`src/launch/shell/${name}.sh`), 'utf8')).join('\n');
  return `wb_library=${quote(source)}; eval "$wb_library"\n`;
}

/** A tag names a directory, so it must not be able to name another. */
export function checkedTag(tag: string): string {
  if (!/^\w[\w-]{0,99}$/.test(tag)) throw new Error(`"${tag}" is not a valid attempt tag`);
  return tag;
}

export function callScript(config: LaunchConfig, ...call: Word[]): string {
  return `${commandLine('wb_use_root', config.runDir)}; ${commandLine(...call)}`;
}

function xmlText(text: string): string {
  if (/(?![\t\n\r])\p{Cc}/u.test(text)) throw new InputError('a Hadoop property holds a control character; remove it');
  return text.replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function propertiesXml(properties: Record<string, string>): string {
  return Object.entries(properties)
    .map(([name, value]) => `<property><name>${xmlText(name)}</name><value>${xmlText(value)}</value></property>`)
    .join('\n');
}

/** The request as the shell variables that the functions of shell/ read. */
export function requestScript(config: LaunchConfig, { step, env, cwd, overlay, confDir }: LaunchRequest): string {
  const variables = { ...config.env, ...(config.confDir && { HADOOP_CONF_DIR: config.confDir }), ...env };
  const values: Record<string, Word | string[] | undefined> = {
    words: step.kind === 'command' ? step.words : [],
    script: step.kind === 'shell' ? step.script : '',
    typed_conf_dir: confDir,
    properties: propertiesXml(overlay),
    env: Object.entries(variables).map(([name, value]) => `${name}=${value}`),
    env_file: config.envFile,
    cwd,
    hadoop: config.hadoop,
    principal: config.kerberos?.principal,
    keytab: config.kerberos?.keytab,
    ticket_seconds: ticketRefreshSeconds,
    tool_seconds: toolSeconds,
    log_bytes: limits.logBytes,
    tail_bytes: limits.logTailBytes,
    most_ids: limits.loggedIds,
  };
  return Object.entries(values)
    .map(([name, value = '']) => `wb_${name}=${Array.isArray(value) ? `(${commandLine(...value)})` : quote(value)}\n`)
    .join('');
}
