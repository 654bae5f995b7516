import type { Command } from 'commander';
import { parseChoice, parseInteger } from '../input/values.ts';
import { readWorkload } from '../input/workload.ts';
import { limits } from '../limits.ts';
import { outcomeOf } from '../planning/offline.ts';
import { planOnSlots } from '../planning/slots/plan.ts';
import { bestSplit, proportionalSplit, ruleOf, splitAlgorithms, type SplitAlgorithm } from '../planning/slots/split.ts';
import { formatOutcome } from '../report/outcome.ts';
import { printResult, type CommonOptions } from './command.ts';
import { optionValue } from './option-value.ts';

interface Options extends CommonOptions {
  totalSlots: number;
  algorithm: SplitAlgorithm;
  pcp?: number;
}

export function define(command: Command): void {
  const total = optionValue((text) => parseInteger(text, { min: 2, max: limits.simulatedSlots }));
  const algorithm = optionValue((text) => parseChoice(text, splitAlgorithms, 'algorithm'));
  command
    .argument('<workload>', 'CSV, JSON or YAML with name, maps, map_seconds, reduces, reduce_seconds')
    .requiredOption('--total-slots <count>', 'slots to split between maps and reducers', total)
    .option('--algorithm <algorithm>', splitAlgorithms.join(' or '), algorithm, 'mk-sf-jr')
    .option('--pcp <count>', 'search at this smaller total and scale the ratio up', total)
    .action(slots);
}

async function slots(file: string, options: Options): Promise<void> {
  const { totalSlots, algorithm, pcp } = options;
  const jobs = await readWorkload(file);
  const { batch, order } = pcp
    ? proportionalSplit(jobs, totalSlots, algorithm, pcp)
    : bestSplit(jobs, totalSlots, algorithm);
  const { map: mapSlots, reduce: reduceSlots } = batch.slots;
  const outcome = outcomeOf(ruleOf[algorithm], jobs, planOnSlots(batch, order));
  const heading = `Simulated: ${algorithm} gives ${mapSlots} of ${totalSlots} slots to maps and ${reduceSlots} to reducers.`;
  printResult(
    options,
    { algorithm, mapSlots, reduceSlots, ...outcome },
    () => `${heading}\n\n${formatOutcome(outcome)}`,
  );
}
