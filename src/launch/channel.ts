import { spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { UnreachableError } from '../errors.ts';

/** The streams of one bash that reads commands from its standard input. */
export interface Channel {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
}

/** Opens a channel. Aborting `lifetime` closes it, and the channel aborts it with the reason when it breaks. */
export type OpenChannel = (lifetime: AbortController) => Promise<Channel>;

export const readyLine = 'warpbeam-ready';

/** Nothing is sent before the ready line, since a profile may read standard input. */
export const bootstrap = `echo ${readyLine}; exec bash --norc -s`;

const { KRB5CCNAME } = process.env;

/** The REST client points this process at a ticket cache of its own, which is not for drivers. */
export const ownEnvironment = (): NodeJS.ProcessEnv => ({ ...process.env, KRB5CCNAME });

export function localChannel(options: { cwd?: string; env?: NodeJS.ProcessEnv }): OpenChannel {
  return (lifetime) => {
    // In its own session, so that Ctrl-C leaves it to finish a cancellation. It ends with its input.
    const child = spawn('bash', ['--norc', '-c', bootstrap], { ...options, detached: true });
    child.on('error', (error) => lifetime.abort(new UnreachableError(`cannot start bash: ${error.message}`)));
    child.on('exit', () => lifetime.abort(new UnreachableError('the local shell ended')));
    lifetime.signal.addEventListener('abort', () => {
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      child.kill('SIGKILL');
    });
    return Promise.resolve(child);
  };
}
