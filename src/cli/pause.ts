import type { Command } from 'commander';
import { requestPlan, setSetting } from '../store/settings.ts';
import { type CommonOptions, printResult } from './command.ts';
import { openWorkspace } from './workspace.ts';

export function define(command: Command): void {
  const paused = command.name() === 'pause';
  command.action((options: CommonOptions) => {
    const { db } = openWorkspace(options);
    setSetting(db, 'paused', paused ? 'paused by the operator' : undefined);
    requestPlan(db);
    printResult(options, { paused }, () =>
      paused ? 'paused: running jobs carry on, and no more are launched' : 'resumed',
    );
  });
}
