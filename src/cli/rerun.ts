import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { InputError } from '../errors.ts';
import { plural } from '../report/format.ts';
import { agentIsRunning } from '../store/agent-lock.ts';
import { countStates } from '../store/runs.ts';
import { rerunJobs } from '../store/steering.ts';
import { batchFrom } from './batch-options.ts';
import { printResult } from './command.ts';
import { followRun } from './follow-run.ts';
import { findTarget, type TargetOptions, withTarget } from './target.ts';
import { openWorkspace } from './workspace.ts';

interface Options extends TargetOptions {
  failed?: boolean;
  wait?: boolean;
}

export function define(command: Command): void {
  withTarget(command)
    .option('--failed', 'every failed or cancelled job, and what they blocked; a lost job must be named')
    .option('--wait', 'wait for the end, as it does anyway when no agent is running')
    .action(rerun);
}

async function rerun(text: string, options: Options): Promise<void> {
  const workspace = openWorkspace(options);
  const { db, config } = workspace;
  const { run, jobs, isOneJob } = await findTarget(db, text, options);
  if (!options.failed && !isOneJob && jobs.length > 1) {
    throw new InputError('add --failed, or name one job; `warpbeam run` starts the whole batch afresh');
  }
  const chosen = options.failed ? jobs.filter(({ state }) => state === 'failed' || state === 'cancelled') : jobs;
  const lost = jobs.filter((job) => job.state === 'lost' && !chosen.includes(job));
  for (const { key } of lost)
    console.error(`warpbeam: ${key} was lost and may have done its work; mark it, or rerun it by name`);
  if (chosen.length === 0) {
    printResult(options, { run: run.id, waiting: 0 }, () => `${run.batch} for ${run.date} has no failed job`);
    return;
  }

  const current = run.file && existsSync(run.file) ? batchFrom(config, run.file, { date: run.date }).jobs : [];
  for (const key of rerunJobs(db, run, chosen, current))
    console.error(`warpbeam: ${key} takes its edited command from ${run.file}`);
  if (options.wait || !agentIsRunning(config.stateDir)) return followRun(workspace, run.id, options);
  const { waiting = 0 } = countStates(db, run.id);
  printResult(
    options,
    { run: run.id, waiting },
    () => `${run.batch} for ${run.date}: ${plural(waiting, 'job')} queued`,
  );
}
