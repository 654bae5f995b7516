import type { Command } from 'commander';
import { analyzeHistory } from '../analysis/gather.ts';
import { analysisText } from '../analysis/text.ts';
import { loadConfig } from '../config/load.ts';
import { connectCluster } from '../hadoop/cluster.ts';
import { parseDuration, parseInteger } from '../input/values.ts';
import { plural, printable } from '../report/format.ts';
import { openStore } from '../store/database.ts';
import { type CommonOptions, printResult } from './command.ts';
import { optionValue } from './option-value.ts';

interface Options extends CommonOptions {
  nights: number;
  gap?: number;
  ignoreClock?: boolean;
}

function showProgress(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line}`);
}

export function define(command: Command): void {
  command
    .option(
      '--nights <count>',
      'how many of the latest nights to look at',
      optionValue((text) => parseInteger(text, { min: 1, max: 400 })),
      7,
    )
    .option('--gap <duration>', 'the idle time that ends a night (default: 3h)', optionValue(parseDuration))
    .option('--ignore-clock', 'let the plan start jobs before their usual time of day')
    .action(async (options: Options) => {
      const config = loadConfig(options.config);
      const cluster = connectCluster(config.hadoop, config.stateDir);
      const analysis = await analyzeHistory(openStore(config.stateDir), cluster, config, {
        nights: options.nights,
        gapSeconds: options.gap ?? 3 * 3600,
        ignoreClock: options.ignoreClock ?? false,
        onProgress: (jobs) => showProgress(`read ${plural(jobs, 'job')} from JobHistory`),
      }).finally(() => showProgress(''));
      for (const warning of analysis.warnings) console.error(`warpbeam: ${printable(warning)}`);
      printResult(options, analysis, () => analysisText(analysis));
    });
}
