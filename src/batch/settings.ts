import * as z from 'zod';
import { batchDefaults, jobDefaults } from '../config/defaults.ts';
import { InputError } from '../errors.ts';
import { anyText, choice, duration, field, integer, number, reporting, text } from '../input/fields.ts';
import { quoted } from '../input/suggest.ts';
import { parseChoice, parseDuration, parseInteger, parseNumber } from '../input/values.ts';
import { limits } from '../limits.ts';
import { objectives, orderNames } from '../planning/types.ts';
import { formatDuration } from '../report/format.ts';
import { readTimeOfDay } from './dates.ts';
import { checkPlaceholders } from './placeholders.ts';
import { type BatchSettings, injections, type JobSettings, reducerRules } from './types.ts';

export const datedText = text.transform(reporting(checkPlaceholders));
export const datedWord = anyText.transform(reporting(checkPlaceholders));

export function environment(value: z.ZodType<string, string>): z.ZodType<Record<string, string>> {
  const badName = 'not a variable name; use letters, digits and _';
  return z.record(z.string().regex(/^[A-Za-z_]\w*$/), value.default(''), {
    error: (issue) => (issue.code === 'invalid_key' ? badName : undefined),
  });
}

export function parseReduces(typed: string): NonNullable<JobSettings['reduces']> {
  if (/\d/.test(typed)) return parseInteger(typed, { min: 1, max: limits.tasksPerJob });
  return parseChoice(typed, ['auto', 'keep'] as const, 'reducer count');
}

function parseDeadline(typed: string): NonNullable<JobSettings['deadline']> {
  const timeOfDay = readTimeOfDay(typed);
  if (timeOfDay) return { timeOfDay };
  if (/^[^:]*[a-z]\s*$/i.test(typed)) return { afterSeconds: parseDuration(typed) };
  throw new InputError(`${quoted(typed)} is not a deadline; write a time such as 06:00, or a length such as 4h`);
}

function parseFraction(typed: string): number {
  return typed.endsWith('%')
    ? parseNumber(typed.slice(0, -1), { min: 0, max: 100 }) / 100
    : parseNumber(typed, { min: 0, max: 1 });
}

/** These defaults are applied after policies, so the schema can only mention them. */
function withDefault(description: string, value: string | number): string {
  return `${description} Default: \`${value}\`.`;
}

const taskCount = integer({ min: 1, max: limits.tasksPerJob });
const timeLimit = duration({ min: 0.001 });

export const jobSettingFields = z
  .strictObject({
    reduces: field(parseReduces, { type: ['string', 'integer'] }).describe(
      withDefault('`auto` releases the job for tuning, a number sets the count, `keep` changes nothing.', 'keep'),
    ),
    reducer_rule: choice(reducerRules, 'reducer rule').describe(
      withDefault('How `reduces: auto` picks its count.', jobDefaults.reducerRule),
    ),
    min_reduces: taskCount.describe('The fewest reducers that tuning may choose.'),
    max_reduces: taskCount.describe('The most reducers that tuning may choose.'),
    slow_start: field(parseFraction, { type: ['number', 'string'] }).describe(
      'The share of maps that finish before reducers start, as `0.8` or `80%`.',
    ),
    inject: choice(injections, 'injection').describe(withDefault('How settings reach Hadoop.', jobDefaults.inject)),
    queue: text.describe('The YARN queue.'),
    cwd: datedText.describe('The working directory, on the edge node.'),
    env: environment(datedWord).describe('Environment variables. Those of job, batch and policies are merged.'),
    timeout: timeLimit.describe('An attempt that runs longer is stopped, and fails.'),
    deadline: field(parseDeadline).describe('A time of day (`06:00`), or a length of time from the start (`4h`).'),
    weight: number({ min: 0.001, max: 1e6 }).describe(
      withDefault("How much this job's finishing time counts when jobs are ordered.", jobDefaults.weight),
    ),
    retries: integer({ min: 0, max: 100 }).describe(
      withDefault('Further attempts after a failure.', jobDefaults.retries),
    ),
    retry_delay: duration().describe(
      withDefault(
        'The wait before the first retry. It doubles each time.',
        formatDuration(jobDefaults.retryDelaySeconds),
      ),
    ),
    wait_timeout: timeLimit.describe(
      withDefault(
        'How long to wait for the `wait_for` paths before failing.',
        formatDuration(jobDefaults.waitTimeoutSeconds),
      ),
    ),
  })
  .partial();

export const batchSettingFields = z
  .strictObject({
    order: choice(orderNames, 'order').describe(withDefault('How jobs are ordered.', batchDefaults.order)),
    objective: choice(objectives, 'objective').describe(
      withDefault('What `order: auto` makes small.', batchDefaults.objective),
    ),
    slots: z
      .strictObject({
        map: taskCount.describe('The most map tasks running at once.'),
        reduce: taskCount.describe('The most reduce tasks running at once.'),
      })
      .describe("A slot split, applied as Hadoop's running-task limits."),
  })
  .partial();

export function toJobSettings(typed: z.output<typeof jobSettingFields>): JobSettings {
  return {
    reduces: typed.reduces,
    reducerRule: typed.reducer_rule,
    minReduces: typed.min_reduces,
    maxReduces: typed.max_reduces,
    slowStart: typed.slow_start,
    inject: typed.inject,
    queue: typed.queue,
    cwd: typed.cwd,
    env: typed.env,
    timeoutSeconds: typed.timeout,
    deadline: typed.deadline,
    weight: typed.weight,
    retries: typed.retries,
    retryDelaySeconds: typed.retry_delay,
    waitTimeoutSeconds: typed.wait_timeout,
  };
}

export function toBatchSettings({ order, objective, slots }: BatchSettings): BatchSettings {
  return { order, objective, slots };
}

/** For each setting, and each environment variable, the first layer that has it wins. */
export function firstSet<Settings extends object>(layers: Settings[]): Settings {
  const merged: Record<string, unknown> = {};
  for (const layer of layers) {
    for (const [key, value] of Object.entries(layer)) {
      if (value === undefined) continue;
      merged[key] = key === 'env' ? { ...(value as object), ...(merged.env as object) } : (merged[key] ?? value);
    }
  }
  return merged as Settings;
}

export function checkReducerRange<Settings extends JobSettings>(settings: Settings): Settings {
  const { minReduces = 1, maxReduces = Infinity } = settings;
  if (minReduces <= maxReduces) return settings;
  throw new InputError(`min_reduces (${minReduces}) is above max_reduces (${maxReduces}); change one of them`);
}
