import type { Command } from 'commander';
import { parseDate } from '../batch/dates.ts';
import { loadConfig } from '../config/load.ts';
import { InputError } from '../errors.ts';
import { didYouMean, quoted } from '../input/suggest.ts';
import { formatMoment } from '../report/format-time.ts';
import { nightAsText } from '../report/night-text.ts';
import { readNight } from '../report/night.ts';
import { knownBatches, recentDates, type RunFilter } from '../report/select-runs.ts';
import { findingsOf, headline } from '../report/wording.ts';
import { openStore, type Store } from '../store/database.ts';
import { type CommonOptions, printResult } from './command.ts';

interface Options extends CommonOptions {
  date?: string;
  html?: string;
}

export function define(command: Command): void {
  command
    .argument('[batch]', 'one batch; by default, all of the latest night')
    .option('--date <date>', 'the runs for this date', parseDate)
    .option('--html <file>', 'also write it, with charts, to one self-contained file')
    .action(async (batch: string | undefined, options: Options) => {
      const db = openStore(loadConfig(options.config).stateDir);
      const filter = { batch, date: options.date };
      const night = readNight(db, filter);
      if (night.runs.length === 0 && (batch ?? options.date)) refuseUnknown(db, filter);
      if (options.html) {
        const { writeHtmlFile } = await import('../report/html-file.tsx');
        const title = `report of ${formatMoment(night.generatedAt, night.timezone).slice(0, -3)}`;
        writeHtmlFile(options.html, { kind: 'report', title, night });
      }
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
