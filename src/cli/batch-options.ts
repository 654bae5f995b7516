import type { Command } from 'commander';
import { parseDate } from '../batch/dates.ts';
import { findBatch } from '../batch/load.ts';
import { resolveBatch } from '../batch/resolve.ts';
import type { ResolvedBatch } from '../batch/types.ts';
import type { Config } from '../config/types.ts';
import { parseChoice } from '../input/values.ts';
import { objectives, orderNames } from '../planning/types.ts';
import type { CommonOptions } from './command.ts';

export interface BatchOptions extends CommonOptions {
  date?: string;
  order?: string;
  objective?: string;
}

export const batchArgument = 'a batch file, or the name of a configured batch';

export function withBatchOptions(command: Command): Command {
  return command
    .option('--date <date>', 'the value of {date}; today by default')
    .option('--order <order>', orderNames.join(', '))
    .option('--objective <objective>', `what auto aims for: ${objectives.join(', ')}`);
}

export function batchFrom(config: Config, fileOrName: string, options: BatchOptions): ResolvedBatch & { file: string } {
  const spec = findBatch(config, fileOrName);
  const order = options.order === undefined ? spec.order : parseChoice(options.order, orderNames, 'order');
  const objective =
    options.objective === undefined ? spec.objective : parseChoice(options.objective, objectives, 'objective');
  const date = options.date === undefined ? undefined : parseDate(options.date);
  return {
    ...resolveBatch({ ...spec, order, objective }, config.policies, { startAt: Date.now(), date }),
    file: spec.file,
  };
}
