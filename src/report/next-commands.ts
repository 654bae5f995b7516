import { join } from 'shlex';
import { sql, type Store } from '../store/database.ts';
import type { Job, Run } from '../store/rows.ts';

/** What to type about a job that failed or was lost, quoted for a shell. */
export function nextCommands(db: Store, job: Job, run: Run): string[] {
  if (job.state !== 'failed' && job.state !== 'lost') return [];
  // Where a batch and a date could mean another run, only the run's number will do.
  const sibling = sql(db, 'SELECT 1 FROM runs WHERE batch = ? AND date = ? AND id != ?').get(
    run.batch,
    run.date,
    run.id,
  );
  const byNumber = sibling !== undefined || run.kind === 'command' || run.batch.startsWith('-');
  const batch = byNumber ? String(run.id) : run.batch;
  const target = `${batch}/${job.name}`;
  const command = (...words: string[]): string =>
    join(['warpbeam', ...words, ...(byNumber ? [] : ['--date', run.date])]);
  // A lost job may have done its work, so running it again is not offered.
  const marks = job.state === 'lost' ? [command('mark', target, 'succeeded'), command('mark', target, 'failed')] : [];
  // A drop-in's driver wrote to its caller's shell, and only that shell can run it again.
  if (job.callerPid) return marks;
  return [command('logs', target), ...(job.state === 'lost' ? marks : [command('rerun', batch, '--failed')])];
}
