import { join } from 'shlex';
import type { Job, Run } from '../store/rows.ts';

/** What to type about a job that failed or was lost, quoted for a shell. */
export function nextCommands({ key, state }: Job, { batch, date }: Run): string[] {
  const command = (...words: string[]): string => join(['warpbeam', ...words, '--date', date]);
  if (state === 'failed') return [command('logs', key), command('rerun', batch, '--failed')];
  // A lost job may have done its work, so running it again is not the first thing to offer.
  if (state === 'lost')
    return [command('logs', key), command('mark', key, 'succeeded'), command('mark', key, 'failed')];
  return [];
}
