import type { Command } from 'commander';
import { agentIsRunning } from '../store/agent-lock.ts';
import { enqueueRun, unfinishedRun } from '../store/runs.ts';
import { batchArgument, batchFrom, type BatchOptions, withBatchOptions } from './batch-options.ts';
import { followRun } from './follow-run.ts';
import { openWorkspace, type Workspace } from './workspace.ts';

export function define(command: Command): void {
  withBatchOptions(command.argument('<batch>', batchArgument)).action(async (name: string, options: BatchOptions) => {
    const workspace = openWorkspace(options);
    const { db, config } = workspace;
    const batch = batchFrom(config, name, options);
    if (!agentIsRunning(config.stateDir) && !unfinishedRun(db, batch.name, batch.date))
      await checkConnections(workspace);
    const { run, created } = enqueueRun(db, batch, { kind: 'submitted', file: batch.file });
    const earlier = unfinishedRun(db, batch.name);
    if (!created) console.error(`${run.batch} for ${run.date} is already under way; following it`);
    else if (earlier && earlier.id !== run.id)
      console.error(`${run.batch} for ${earlier.date} is unfinished, and goes first`);
    await followRun(workspace, run.id, options);
  });
}

/** A wrong address or key is reported before anything is queued, so that nothing starts unexpectedly later. */
async function checkConnections({ db, config }: Workspace): Promise<void> {
  const { connect } = await import('../agent/connect.ts');
  const { cluster, launcher } = connect(db, config);
  try {
    await Promise.all([launcher.chooseHost(), cluster.resourceManager.info()]);
  } finally {
    launcher.close();
  }
}
