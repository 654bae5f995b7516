import type { Command } from 'commander';
import { plural } from '../report/format.ts';
import { setHeld } from '../store/steering.ts';
import { printResult } from './command.ts';
import { findTarget, type TargetOptions, withTarget } from './target.ts';
import { openWorkspace } from './workspace.ts';

export function define(command: Command): void {
  const held = command.name() === 'hold';
  withTarget(command).action(async (text: string, options: TargetOptions) => {
    const { db } = openWorkspace(options);
    const { run, jobs } = await findTarget(db, text, options);
    const changed = setHeld(db, jobs, held);
    printResult(
      options,
      { run: run.id, held, changed },
      () => `${run.batch} for ${run.date}: ${plural(changed, 'job')} ${held ? 'held' : 'released'}`,
    );
  });
}
