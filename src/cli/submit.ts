import type { Command } from 'commander';
import { InputError } from '../errors.ts';
import { agentIsRunning } from '../store/agent-lock.ts';
import type { Run } from '../store/rows.ts';
import { enqueueRun } from '../store/runs.ts';
import { batchArgument, batchFrom, type BatchOptions, withBatchOptions } from './batch-options.ts';
import { printResult } from './command.ts';
import { type CommandOptions, enqueueCommand } from './single-command.ts';
import { openWorkspace, type Workspace } from './workspace.ts';

type Options = BatchOptions & CommandOptions & { wait?: boolean };

export function define(command: Command): void {
  withBatchOptions(command.argument('<what...>', `${batchArgument}; or, after --, a command`))
    .usage('[options] BATCH | [options] -- hadoop jar ...')
    .option('--wait', 'wait for the end; a command then behaves as it would without warpbeam')
    .option('--name <name>', "a command's name; without it, the command is recognised by its words")
    .option('--reduces <count>', "a command's reducers: auto, keep or a number")
    .option('--queue <queue>', "a command's YARN queue")
    .option('--cwd <directory>', "a command's working directory on the edge node")
    .action(submit);
}

async function submit(words: string[], options: Options): Promise<void> {
  const isCommand = process.argv.includes('--');
  if (!isCommand && words.length > 1) throw new InputError('give one batch, or put -- before a command');
  const misplaced = (
    isCommand ? (['date', 'order', 'objective'] as const) : (['name', 'reduces', 'queue', 'cwd'] as const)
  ).find((name) => options[name] !== undefined);
  if (misplaced) throw new InputError(`--${misplaced} does not apply to a ${isCommand ? 'command' : 'batch'}`);

  const workspace = openWorkspace(options);
  if (isCommand && options.wait) {
    process.exitCode = await (await import('./drop-in.ts')).dropIn(workspace, words, options);
    return;
  }
  const run = isCommand ? enqueueCommand(workspace, words, options).run : enqueueBatch(workspace, words[0]!, options);
  if (options.wait) return (await import('./follow-run.ts')).followRun(workspace, run.id, options);

  const agentRunning = agentIsRunning(workspace.config.stateDir);
  const { id, batch, date } = run;
  printResult(
    options,
    { run: id, batch, date, agentRunning },
    () => `queued ${isCommand ? 'the command' : `${batch} for ${date}`} as run ${id}`,
  );
  if (!agentRunning) console.error('warpbeam: no agent is running; it waits until `warpbeam agent` starts');
}

function enqueueBatch({ db, config }: Workspace, name: string, options: Options): Run {
  const batch = batchFrom(config, name, options);
  const { run, created } = enqueueRun(db, batch, { kind: 'submitted', file: batch.file });
  if (created) return run;
  throw new InputError(
    `${run.batch} for ${run.date} is still unfinished, as run ${run.id}; \`warpbeam run\` follows it, and \`warpbeam cancel ${run.id}\` ends it`,
  );
}
