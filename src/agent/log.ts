import { join } from 'node:path';
import winston from 'winston';
import { maskSecrets } from '../batch/secrets.ts';
import type { Config } from '../config/types.ts';
import { limits } from '../limits.ts';
import { printable } from '../report/format.ts';

export type Log = Pick<winston.Logger, 'error' | 'warn' | 'info' | 'debug' | 'level'>;

const { combine, timestamp, json, printf } = winston.format;

const masked = winston.format((entry) => ({ ...entry, message: maskSecrets(String(entry.message)) }));
const readable = printf((entry) => `${String(entry.timestamp)} ${entry.level} ${printable(String(entry.message))}`);

/** JSON lines in a rotated file, and optionally the same on the console. */
export function createLog(config: Config, console?: 'readable' | 'json'): Log {
  const file = new winston.transports.File({
    filename: join(config.stateDir, 'agent.log'),
    format: json(),
    maxsize: limits.agentLogBytes,
    maxFiles: 5,
    tailable: true,
    options: { flags: 'a', mode: 0o600 },
  });
  const log = winston.createLogger({
    level: config.log.level,
    format: combine(masked(), timestamp()),
    transports: file,
  });
  if (console) log.add(new winston.transports.Console({ format: console === 'json' ? json() : readable }));
  // A full disk must not take the agent down with its log.
  return log.on('error', () => {});
}
