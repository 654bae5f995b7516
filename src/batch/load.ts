import { readdirSync, statSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import type * as z from 'zod';
import { scheduleDefaults } from '../config/defaults.ts';
import type { Config } from '../config/types.ts';
import { InputError, messageOf } from '../errors.ts';
import { didYouMean, quoted } from '../input/suggest.ts';
import { readText } from '../input/text.ts';
import { parseYaml } from '../input/yaml.ts';
import { machineTimezone } from './dates.ts';
import { afterIndexes, dependencyOrder } from './dependency-order.ts';
import { checkBatchName } from './names.ts';
import { batchFields } from './schema.ts';
import { checkReducerRange, firstSet, toBatchSettings, toJobSettings } from './settings.ts';
import type { BatchSpec, JobSpec, Schedule } from './types.ts';

type TypedBatch = z.output<typeof batchFields>;

const batchExtension = /\.(ya?ml|json)$/i;

export function loadBatch(file: string): BatchSpec {
  return parseBatch(readText(file), file);
}

export function parseBatch(text: string, file: string): BatchSpec {
  const schema = batchFields.transform((typed, context): BatchSpec => {
    const batch = toBatch(typed, file);
    for (const { path, message } of problems(batch)) context.addIssue({ code: 'custom', path, message });
    return batch;
  });
  return parseYaml(text, file, schema);
}

/** A directory stands for the YAML and JSON files directly in it. */
export function batchFiles(paths: string[]): string[] {
  const files = paths.flatMap((path) => {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
    const names = readdirSync(path).filter((name) => batchExtension.test(name) && !name.startsWith('.'));
    return names.sort().map((name) => join(path, name));
  });
  return [...new Set(files)];
}

export function configuredBatches(config: Config): BatchSpec[] {
  return checkDistinctNames(batchFiles(config.batches).map(loadBatch));
}

export function checkDistinctNames(batches: BatchSpec[]): BatchSpec[] {
  const files = new Map<string, string>();
  for (const { name, file } of batches) {
    const other = files.get(name);
    if (other) throw new InputError(`${other} is also named ${quoted(name)}; give one of them another name:`, { file });
    files.set(name, file);
  }
  return batches;
}

/** Takes a file's path, or the name of a configured batch. Someone else's broken file does not stand in the way. */
export function findBatch(config: Config, fileOrName: string): BatchSpec {
  const isFile = statSync(fileOrName, { throwIfNoEntry: false })?.isDirectory() === false;
  if (fileOrName.includes('/') || (isFile && batchExtension.test(fileOrName))) return loadBatch(fileOrName);

  const [batches, errors]: [BatchSpec[], unknown[]] = [[], []];
  for (const file of batchFiles(config.batches)) {
    try {
      batches.push(loadBatch(file));
    } catch (error) {
      errors[parse(file).name === fileOrName ? 'unshift' : 'push'](error);
    }
  }
  const [found] = checkDistinctNames(batches.filter(({ name }) => name === fileOrName));
  if (found) return found;
  if (isFile) return loadBatch(fileOrName);
  if (errors.length > 0) throw errors[0];
  const hint = didYouMean(
    fileOrName,
    batches.map(({ name }) => name),
  );
  throw new InputError(
    `no file or configured batch is named ${quoted(fileOrName)}; ${hint ?? 'give the path of a batch file'}`,
  );
}

function toBatch(typed: TypedBatch, file: string): BatchSpec {
  const batchWide = toJobSettings(typed);
  const jobs = [...typed.jobs].map(([name, job]): JobSpec => ({
    name,
    step: job.step,
    after: [...new Set(job.after)],
    inputs: job.input ?? [],
    outputs: job.output ?? [],
    waitFor: job.wait_for ?? [],
    ...firstSet([toJobSettings(job), batchWide]),
  }));
  return {
    name: typed.name ?? parse(file).name,
    file: resolve(file),
    timezone: typed.timezone ?? machineTimezone(),
    schedule: toSchedule(typed.schedule),
    ...toBatchSettings(typed),
    jobs,
  };
}

function toSchedule(typed: TypedBatch['schedule']): Schedule | undefined {
  if (typeof typed === 'string') return { cron: typed, ...scheduleDefaults };
  return typed && { cron: typed.cron, catchUp: typed.catch_up, overlap: typed.overlap };
}

interface Problem {
  path: PropertyKey[];
  message: string;
}

/** What no single value shows. */
function* problems({ name, jobs }: BatchSpec): Generator<Problem> {
  yield* failure(['name'], () => checkBatchName(name));
  const names = new Set(jobs.map((job) => job.name));
  // Only the first few are shown, and each hint compares against every name.
  let hintsLeft = 5;
  for (const job of jobs) {
    yield* failure(['jobs', job.name], () => checkReducerRange(job));
    for (const unknown of job.after.filter((other) => !names.has(other))) {
      const hint = (hintsLeft-- > 0 && didYouMean(unknown, names)) || 'name jobs of this batch, as in after: [a, b]';
      yield { path: ['jobs', job.name, 'after'], message: `no job is named ${quoted(unknown)}; ${hint}` };
    }
  }
  const cycle = dependencyOrder(afterIndexes(jobs)).cycle?.map((index) => jobs[index]?.name ?? '');
  if (cycle?.[0] !== undefined) {
    const shown = [...cycle.slice(0, 10), ...(cycle.length > 10 ? ['…'] : []), cycle[0]].join(' after ');
    yield { path: ['jobs', cycle[0], 'after'], message: `a cycle (${shown}); remove one of these dependencies` };
  }
}

function* failure(path: PropertyKey[], check: () => unknown): Generator<Problem> {
  try {
    check();
  } catch (error) {
    yield { path, message: messageOf(error) };
  }
}
