import type { Command } from 'commander';
import { InputError } from '../errors.ts';
import { readSamples } from '../input/samples.ts';
import { parseChoice, parseDuration, parseInteger, parseNumber, parseSize } from '../input/values.ts';
import { formatBytes } from '../report/format.ts';
import { exampleSite } from '../tuning/energy.ts';
import { fitReport, fitRules, type FitSettings } from '../tuning/fit-report.ts';
import { curvesBySize, type SizedCurve } from '../tuning/signature.ts';
import { defaultUnitSeconds } from '../tuning/trade-off.ts';
import { type CommonOptions, printResult } from './command.ts';
import { describeComparison, describeFit } from './fit-text.ts';
import { htmlOption, type HtmlOptions, writeHtml } from './html-option.ts';
import { optionValue } from './option-value.ts';

interface Options extends CommonOptions, HtmlOptions {
  rule: FitSettings['rule'];
  timeUnit: number;
  job?: string;
  inputSize?: number;
  nodes?: number;
  containersPerNode: number;
  activeWatts: number;
  idleWatts: number;
  interval: number;
  price: number;
}

const amount = optionValue((text) => parseNumber(text, { min: 0 }));

const lengthOfTime = optionValue((text) => {
  const seconds = parseDuration(text);
  if (seconds <= 0) throw new InputError(`"${text}" is no time at all; give a length such as 10s`);
  return seconds;
});

export function define(command: Command): void {
  command
    .argument('<samples.csv>', 'measured runs, with the columns tasks,seconds')
    .option('--rule <rule>', 'efficient or fast', (text) => parseChoice(text, fitRules, 'rule'), 'efficient')
    .option('--time-unit <time>', 'the unit of time for the trade-off method', lengthOfTime, defaultUnitSeconds)
    .option('--job <batch/job>', 'the job to fit, in a file with several')
    .option(
      '--input-size <size>',
      "the job's input, such as 100GB; picks the nearest size in the file",
      optionValue(parseSize),
    )
    .addOption(htmlOption())
    .optionsGroup('The cluster, for rule B, energy and money:')
    .option(
      '--nodes <count>',
      'worker nodes',
      optionValue((text) => parseInteger(text, { min: 1 })),
    )
    .option(
      '--containers-per-node <count>',
      'tasks that a node runs at once',
      optionValue((text) => parseNumber(text, { min: 1 })),
      exampleSite.containersPerNode,
    )
    .option('--active-watts <watts>', "a busy node's power", amount, exampleSite.activeWatts)
    .option('--idle-watts <watts>', "an idle node's power", amount, exampleSite.idleWatts)
    .option('--interval <time>', 'from one run of the job to the next', lengthOfTime, exampleSite.intervalSeconds)
    .option('--price <amount>', 'of one kWh, in any currency', amount, exampleSite.pricePerKwh)
    .action(async (file: string, options: Options) => {
      const { rule, nodes, containersPerNode, activeWatts, idleWatts } = options;
      const { curve, inputBytes } = chosenCurve(file, options);
      const report = fitReport(curve, {
        rule,
        unitSeconds: options.timeUnit,
        site: {
          containersPerNode,
          activeWatts,
          idleWatts,
          intervalSeconds: options.interval,
          pricePerKwh: options.price,
        },
        nodes,
        inputBytes: inputBytes ?? options.inputSize,
      });
      await writeHtml(options, ({ fitDocument }) => fitDocument(file, report, describeFit(report)));
      printResult(options, report, () => `${describeFit(report)}\n\n${describeComparison(report)}`);
    });
}

/** Runs of different jobs or sizes are never mixed into one curve. */
function chosenCurve(file: string, { job, inputSize }: Options): SizedCurve {
  const samples = readSamples(file, job);
  const jobs = [...new Set(samples.flatMap((sample) => sample.job ?? []))];
  if (jobs.length > 1) {
    throw new InputError(`it holds several jobs, such as ${jobs[0]} and ${jobs[1]}; pick one with --job`, { file });
  }
  const curves = curvesBySize(samples);
  if (curves.length > 1 && inputSize === undefined) {
    const sizes = curves.slice(0, 5).map((each) => (each.inputBytes ? formatBytes(each.inputBytes) : 'none given'));
    throw new InputError(`it holds several input sizes (${sizes.join(', ')}); pick one with --input-size`, { file });
  }
  const distance = (each: SizedCurve): number => Math.abs(Math.log((each.inputBytes ?? 1) / (inputSize || 1)));
  return curves.reduce((best, each) => (distance(each) < distance(best) ? each : best));
}
