import { Option, type Command } from 'commander';
import { InputError } from '../errors.ts';
import { parseChoice, parseInteger, parseNumber } from '../input/values.ts';
import { readWorkload } from '../input/workload.ts';
import { limits } from '../limits.ts';
import { Graph } from '../planning/graph.ts';
import { sum } from '../profiling/statistics.ts';
import { simulateOnPool, simulateOnSlots, type Outcome, type Policy, type SharedPool } from '../planning/offline.ts';
import { paperBounds } from '../planning/slots/bounds.ts';
import type { Noise } from '../planning/slots/noise.ts';
import { objectives, type Objective, type OrderName, type PlanJob } from '../planning/types.ts';
import { formatDuration, plural } from '../report/format.ts';
import { formatOutcome, formatOutcomes } from '../report/outcome.ts';
import { printResult, type CommonOptions } from './command.ts';
import { htmlOption, type HtmlOptions, writeHtml } from './html-option.ts';
import { optionValue } from './option-value.ts';

interface Options extends CommonOptions, HtmlOptions, Omit<SharedPool, 'containers'> {
  order?: Policy;
  objective: Objective;
  containers?: number;
  mapSlots?: number;
  reduceSlots?: number;
  noise?: number;
  runs: number;
  seed: number;
}

interface Simulated {
  /** What was simulated, in a sentence and as fields. */
  heading: string;
  setting: object;
  outcomes: Outcome[];
}

const orders: OrderName[] = ['fifo', 'mk-jr', 'mk-tct-jr', 'auto'];
const policies: Policy[] = [...orders, 'worst'];

const count = (min: number, max: number = limits.simulatedSlots): ((text: string) => number) =>
  optionValue((text) => parseInteger(text, { min, max }));
const upTo = (max: number): ((text: string) => number) => optionValue((text) => parseNumber(text, { min: 0, max }));

export function define(command: Command): void {
  const poolOption = (flags: string, description: string, parse: (text: string) => unknown, value?: unknown): Option =>
    new Option(flags, description).argParser(parse).default(value).conflicts(['mapSlots', 'reduceSlots', 'noise']);
  const sharing = optionValue((text) => parseChoice(text, ['fifo', 'fair'], 'sharing'));
  command
    .argument('<workload>', 'CSV, JSON or YAML with name, maps, map_seconds, reduces, reduce_seconds')
    .option(
      '--order <order>',
      `${policies.join(', ')}; without it, all side by side`,
      optionValue((text) => parseChoice(text, policies, 'order')),
    )
    .option(
      '--objective <objective>',
      `what auto aims for: ${objectives.join(', ')}`,
      optionValue((text) => parseChoice(text, objectives, 'objective')),
      'balanced',
    )
    .addOption(htmlOption())
    .optionsGroup("The paper's slot model:")
    .option('--map-slots <count>', 'slots that run only maps', count(1))
    .option('--reduce-slots <count>', 'slots that run only reducers', count(1))
    .option('--noise <percent>', 'also run the order with each task up to this much off its mean', (text) =>
      upTo(100)(text.replace(/%$/, '')),
    )
    .option('--runs <count>', 'noisy runs to average', count(1, 1000), 10)
    .option('--seed <number>', 'seed of the noise', count(0, 2 ** 31), 1)
    .optionsGroup("YARN's shared pool:")
    .addOption(poolOption('--containers <count>', "each task, and each job's ApplicationMaster, takes one", count(2)))
    .addOption(poolOption('--sharing <sharing>', 'fifo or fair', sharing, 'fifo'))
    .addOption(poolOption('--master-share <share>', 'the part of the pool open to ApplicationMasters', upTo(1), 0.5))
    .addOption(poolOption('--slow-start <share>', "the site's reducer slow start", upTo(1), 0.05))
    .addOption(poolOption('--client-seconds <seconds>', 'from launch to an accepted application', upTo(3600), 0))
    .addOption(poolOption('--master-seconds <seconds>', "an ApplicationMaster's start-up", upTo(3600), 0))
    .addOption(poolOption('--gap-seconds <seconds>', 'between tasks in a container', upTo(3600), 0))
    .action(simulate);
}

async function simulate(file: string, options: Options): Promise<void> {
  const jobs = await readWorkload(file);
  const { containers } = options;
  const { heading, setting, outcomes } = containers ? onPool(jobs, containers, options) : onSlots(jobs, options);
  const single = options.order && outcomes[0];
  const data = { ...setting, objective: options.objective, ...(single ?? { policies: outcomes }) };
  await writeHtml(options, ({ simulationDocument }) => simulationDocument(file, heading, jobs, outcomes));
  printResult(options, data, () => `${heading}\n\n${single ? formatOutcome(single) : formatOutcomes(outcomes)}`);
}

function onPool(jobs: PlanJob[], containers: number, options: Options): Simulated {
  const { order, objective, sharing, clientSeconds, masterSeconds, gapSeconds } = options;
  if (order === 'worst')
    throw new InputError('the worst order is known only for slots; use --map-slots and --reduce-slots');
  const delays = clientSeconds + masterSeconds + gapSeconds > 0 ? 'the given start-up delays' : 'no start-up delays';
  return {
    heading: `Simulated: ${plural(jobs.length, 'job')} on ${containers} shared containers (${sharing}), with one for each running job's ApplicationMaster and ${delays}.`,
    setting: { model: 'yarn', containers },
    outcomes: (order ? [order] : orders).map((each) =>
      simulateOnPool(jobs, { ...options, containers }, each, objective),
    ),
  };
}

function onSlots(jobs: PlanJob[], options: Options): Simulated {
  const { order, objective, mapSlots, reduceSlots } = options;
  if (!mapSlots || !reduceSlots) {
    throw new InputError('say how large the cluster is: --containers N, or both --map-slots M and --reduce-slots R');
  }
  const slots = { map: mapSlots, reduce: reduceSlots };
  const graph = new Graph(jobs);
  const { lowerSeconds, upperSeconds, delta } = paperBounds({ jobs, graph, slots });
  const bounds = `\nBy the paper's bounds any order takes ${formatDuration(lowerSeconds)} to ${formatDuration(upperSeconds)}; delta is ${delta.toFixed(3)}.`;
  const noise = noiseOf(jobs, options);
  return {
    heading: `Simulated: ${plural(jobs.length, 'job')} on ${mapSlots} map and ${plural(reduceSlots, 'reduce slot')}.${graph.hasEdges ? '' : bounds}`,
    setting: {
      model: 'slots',
      mapSlots,
      reduceSlots,
      paperBounds: graph.hasEdges ? undefined : { lowerSeconds, upperSeconds, delta },
    },
    outcomes: (order ? [order] : policies).map((policy) => simulateOnSlots(jobs, slots, policy, objective, noise)),
  };
}

function noiseOf(jobs: PlanJob[], { noise, runs, seed }: Options): Noise | undefined {
  if (noise === undefined) return undefined;
  const tasks = sum(jobs.map(({ maps, reduces }) => maps.tasks + reduces.tasks));
  if (tasks * runs > limits.noisyTasks) {
    throw new InputError(
      `--noise would draw ${tasks * runs} task times, and the most is ${limits.noisyTasks}; use fewer --runs or fewer jobs`,
    );
  }
  return { share: noise / 100, runs, seed };
}
