import type { Command } from 'commander';
import { parseChoice } from '../input/values.ts';
import { markJob } from '../store/steering.ts';
import { printResult } from './command.ts';
import { findJob, type TargetOptions, withTarget } from './target.ts';
import { openWorkspace } from './workspace.ts';

export function define(command: Command): void {
  withTarget(command, '<job>')
    .argument('<state>', 'succeeded, which lets its dependants go, or failed')
    .option('--force', 'give up on a running job whose edge node is gone for good; nothing is stopped')
    .action(async (text: string, typed: string, options: TargetOptions & { force?: boolean }) => {
      const state = parseChoice(typed, ['succeeded', 'failed'] as const, 'state');
      const { db } = openWorkspace(options);
      const { run, job } = await findJob(db, text, options);
      markJob(db, job.id, state, options.force ?? false);
      printResult(
        options,
        { job: job.key, date: run.date, state },
        () => `${job.key} for ${run.date} is marked ${state}`,
      );
    });
}
