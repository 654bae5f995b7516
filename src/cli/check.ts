import type { Command } from 'commander';
import { checkFiles, checkText } from '../batch/check.ts';
import { loadConfig } from '../config/load.ts';
import { type CommonOptions, printResult } from './command.ts';

export function define(command: Command): void {
  command
    .argument('[batches...]', 'batch files, directories or names; by default, every configured batch')
    .action((batches: string[], options: CommonOptions) => {
      const result = checkFiles(loadConfig(options.config), batches, Date.now());
      for (const problem of result.problems) console.error(`warpbeam: ${problem}`);
      printResult(options, result, () => checkText(result));
      if (!result.ok) process.exitCode = 2;
    });
}
