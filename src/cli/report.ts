import type { Command } from 'commander';
import { parseDate } from '../batch/dates.ts';
import { InputError } from '../errors.ts';
import { didYouMean, quoted } from '../input/suggest.ts';
import { obstacles } from '../report/activity.ts';
import { nightAsText } from '../report/night-text.ts';
import { readNight } from '../report/night.ts';
import { knownBatches, recentDates, type RunFilter } from '../report/select-runs.ts';
import { findingsOf, headline } from '../report/wording.ts';
import { agentIsRunning } from '../store/agent-lock.ts';
import type { Store } from '../store/database.ts';
import { type CommonOptions, printResult } from './command.ts';
import { htmlOption, type HtmlOptions, writeHtml } from './html-option.ts';
import { inSnapshot, openWorkspace } from './workspace.ts';

interface Options extends CommonOptions, HtmlOptions {
  date?: string;
}

export function define(command: Command): void {
  command
    .argument('[batch]', 'one batch; by default, all of the latest night')
    .option('--date <date>', 'the runs for this date', parseDate)
    .addOption(htmlOption())
    .action(async (batch: string | undefined, options: Options) => {
      const { db, config } = openWorkspace(options);
      const filter = { batch, date: options.date };
      const night = await inSnapshot(db, () => readNight(db, filter));
      if (night.runs.length + night.warnings.length === 0 && (batch ?? options.date)) refuseUnknown(db, filter);
      const agentRunning = agentIsRunning(config.stateDir);
      night.warnings.unshift(...obstacles(db, agentRunning));
      if (!agentRunning && night.runs.some((run) => !run.finishedAt)) {
        night.warnings.unshift(
          'No agent is running, so unfinished jobs are shown as last seen; start `warpbeam agent`.',
        );
      }
      await writeHtml(options, ({ reportDocument }) => reportDocument(night));
      printResult(options, { summary: headline(night), ...findingsOf(night), ...night }, () => nightAsText(night));
    });
}

function refuseUnknown(db: Store, { batch, date }: RunFilter): never {
  const batches = knownBatches(db);
  if (batch !== undefined && !batches.includes(batch)) {
    const hint = didYouMean(batch, batches) ?? 'run `warpbeam report` with no name to see the latest night';
    throw new InputError(`no batch named ${quoted(batch)} has run; ${hint}`);
  }
  const dates = recentDates(db, batch).slice(0, 5).join(', ');
  throw new InputError(
    `there is no run for ${date}; ${dates ? `the latest dates are ${dates}` : 'nothing has run yet'}`,
  );
}
