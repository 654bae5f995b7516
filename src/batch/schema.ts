import * as z from 'zod';
import { scheduleDefaults } from '../config/defaults.ts';
import { InputError } from '../errors.ts';
import { choice, field, oneOrList, orderedMapping, reporting, text } from '../input/fields.ts';
import { limits } from '../limits.ts';
import { parseTimezone } from './dates.ts';
import { checkBatchName, checkJobName } from './names.ts';
import { checkPlaceholders } from './placeholders.ts';
import { checkCron } from './schedule.ts';
import { batchSettingFields, datedText, datedWord, jobSettingFields } from './settings.ts';
import type { Step } from './types.ts';
import { splitWords } from './words.ts';

// Checked on both sides of the split, which cuts a placeholder that holds a space.
const commandLine = field((line) => splitWords(checkPlaceholders(line)).map(checkPlaceholders));
const wordList = z.array(datedWord).refine((words) => words[0], 'the command is empty; list its words');
const paths = oneOrList(datedText);

export const jobFields = z.strictObject({
  run: z
    .union([commandLine, wordList])
    .optional()
    .describe('A command: one line, split as a shell would, or a list of words.'),
  shell: datedText.optional().describe('A bash script, instead of `run`.'),
  after: oneOrList(text).optional().describe('Jobs that must succeed first.'),
  input: paths.optional().describe('Paths that the job only reads.'),
  output: paths
    .optional()
    .describe("Paths that the job writes. A failed attempt's output is moved aside before a retry."),
  wait_for: paths.optional().describe('Paths that must exist before the job starts, such as a `_SUCCESS` file.'),
  ...jobSettingFields.shape,
});

type TypedJob = z.output<typeof jobFields>;

function withStep(job: TypedJob): TypedJob & { step: Step } {
  if (job.run && job.shell) throw new InputError('has both run: and shell:; keep one');
  if (job.run) return { ...job, step: { kind: 'command', words: job.run } };
  if (job.shell) return { ...job, step: { kind: 'shell', script: job.shell } };
  throw new InputError('has nothing to do; add run: or shell:');
}

const job = z
  .union([commandLine, wordList, jobFields])
  .transform(reporting((typed) => withStep(Array.isArray(typed) ? { run: typed } : typed)));

const cron = field(checkCron);
const schedule = z.union([
  cron,
  z.strictObject({
    cron: cron.describe('Five fields, as in a crontab.'),
    catch_up: choice(['latest', 'all', 'none'], 'catch-up rule')
      .prefault(scheduleDefaults.catchUp)
      .describe('Which of the slots missed during downtime are run.'),
    overlap: choice(['queue', 'skip'], 'overlap rule')
      .prefault(scheduleDefaults.overlap)
      .describe('What a slot does while an earlier run is unfinished.'),
  }),
]);

export const batchFields = z.strictObject({
  name: field(checkBatchName).optional().describe("The batch's name. Default: the file's name without its extension."),
  timezone: field(parseTimezone)
    .optional()
    .describe("For the schedule, `{date}` and deadlines. Default: the machine's."),
  schedule: schedule.optional().describe('When the agent starts the batch: a cron line, or the keys below.'),
  ...batchSettingFields.shape,
  ...jobSettingFields.shape,
  jobs: orderedMapping(field(checkJobName), job, limits.jobsPerBatch)
    .refine((jobs) => jobs.size > 0, 'empty; add a job')
    .describe('The jobs, by name.'),
});
