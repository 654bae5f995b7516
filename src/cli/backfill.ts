import type { Command } from 'commander';
import { DateTime, Interval } from 'luxon';
import { isoDay, parseDate } from '../batch/dates.ts';
import { findBatch } from '../batch/load.ts';
import { resolveBatch } from '../batch/resolve.ts';
import { nextSlot } from '../batch/schedule.ts';
import type { BatchSpec } from '../batch/types.ts';
import { InputError } from '../errors.ts';
import { limits } from '../limits.ts';
import { formatTable } from '../report/format.ts';
import { agentIsRunning } from '../store/agent-lock.ts';
import { inTransaction } from '../store/database.ts';
import { enqueueRun, selectRuns } from '../store/runs.ts';
import { batchArgument } from './batch-options.ts';
import { type CommonOptions, printResult } from './command.ts';
import { openWorkspace, type Workspace } from './workspace.ts';

interface Options extends CommonOptions {
  from: string;
  to: string;
  again?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<batch>', batchArgument)
    .requiredOption('--from <date>', 'the first date')
    .requiredOption('--to <date>', 'the last date')
    .option('--again', 'also dates that have already run')
    .action((name: string, options: Options) => {
      const workspace = openWorkspace(options);
      const spec = findBatch(workspace.config, name);
      const dates = datesBetween(spec, parseDate(options.from), parseDate(options.to));
      const rows = inTransaction(workspace.db, () =>
        dates.map((date) => queueDate(workspace, spec, date, options.again)),
      );
      printResult(options, { batch: spec.name, dates: rows }, () =>
        formatTable(
          ['DATE', 'RUN', ''],
          rows.map(({ date, run, queued }) => [date, run, queued ? 'queued' : 'left: it already has this run']),
        ),
      );
      if (!agentIsRunning(workspace.config.stateDir))
        console.error('warpbeam: no agent is running; they wait until `warpbeam agent` starts');
    });
}

/** For a scheduled batch, only the dates that have a slot. */
function datesBetween({ schedule, timezone, jobs }: BatchSpec, from: string, to: string): string[] {
  if (from > to) throw new InputError(`--from ${from} is after --to ${to}; swap them`);
  const midnight = (date: string): DateTime => DateTime.fromISO(date, { zone: timezone });
  const span = Interval.fromDateTimes(midnight(from), midnight(to).plus({ days: 1 }));
  if (span.length('days') * jobs.length > limits.backfillJobs) {
    throw new InputError(`that is more than ${limits.backfillJobs} jobs; backfill a shorter range`);
  }
  const dates = span.splitBy({ days: 1 }).map((day) => day.start!.toFormat(isoDay));
  const due = dates.filter(
    (date) => !schedule || nextSlot(schedule, timezone, midnight(date).toMillis() - 1)?.date === date,
  );
  if (due.length === 0)
    throw new InputError(`the schedule has no slot from ${from} to ${to}; \`warpbeam submit --date\` runs any date`);
  return due;
}

function queueDate(
  { db, config }: Workspace,
  spec: BatchSpec,
  date: string,
  again = false,
): { date: string; run: number; queued: boolean } {
  const begun = `WHERE batch = ? AND date = ? AND EXISTS (SELECT 1 FROM jobs WHERE runId = runs.id AND startedAt IS NOT NULL)`;
  const [earlier] = again ? [] : selectRuns(db, `${begun} ORDER BY id DESC`, spec.name, date);
  if (earlier) return { date, run: earlier.id, queued: false };
  const batch = resolveBatch(spec, config.policies, { startAt: Date.now(), date });
  // A deadline belongs to the night itself.
  const jobs = batch.jobs.map((job) => ({ ...job, deadlineAt: undefined }));
  const { run, created } = enqueueRun(db, { ...batch, jobs }, { kind: 'backfill', file: spec.file });
  return { date, run: run.id, queued: created };
}
