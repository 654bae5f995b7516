import type { Command } from 'commander';
import { InputError } from '../errors.ts';
import { parseChoice, parseInteger } from '../input/values.ts';
import { attemptsOfJob } from '../store/attempts.ts';
import { printLogs } from './print-logs.ts';
import { findJob, type TargetOptions, withTarget } from './target.ts';
import { openWorkspace } from './workspace.ts';

interface Options extends TargetOptions {
  follow?: boolean;
  attempt?: string;
  stream?: string;
}

const bothStreams = ['stderr', 'stdout'] as const;

export function define(command: Command): void {
  withTarget(command, '<job>')
    .option('-f, --follow', 'keep printing until the job ends')
    .option('--attempt <number>', 'an earlier attempt')
    .option('--stream <stream>', 'only stdout or stderr')
    .action(async (text: string, options: Options) => {
      const workspace = openWorkspace(options);
      const { job } = await findJob(workspace.db, text, options);
      const attempts = attemptsOfJob(workspace.db, job.id);
      if (job.callerPid) throw new InputError(`${job.key} wrote to the shell that submitted it, and has no log`);
      if (attempts.length === 0 && (!options.follow || job.finishedAt))
        throw new InputError(`${job.key} has not started: it is ${job.state}`);
      const attempt =
        options.attempt === undefined ? undefined : parseInteger(options.attempt, { min: 1, max: attempts.length });
      if (attempts.at((attempt ?? 0) - 1)?.logsRemoved)
        throw new InputError(`the log of ${job.key} is older than retention.logs, and was removed`);

      const streams =
        options.stream === undefined ? [...bothStreams] : [parseChoice(options.stream, bothStreams, 'stream')];
      await printLogs(workspace, job.id, { streams, attempt, follow: options.follow }, (stream, written) =>
        process.stdout.write(options.json ? `${JSON.stringify({ stream, text: written })}\n` : written),
      );
    });
}
