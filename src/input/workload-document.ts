import * as z from 'zod';
import { InputError } from '../errors.ts';
import { limits } from '../limits.ts';
import { duration, integer, number, orderedMapping, text } from './fields.ts';
import { looseSpelling } from './suggest.ts';
import { readText } from './text.ts';
import type { WorkloadRow } from './workload.ts';
import { isMapping } from './yaml-values.ts';
import { parseYaml } from './yaml.ts';

const tasks = integer({ min: 0, max: limits.tasksPerJob });
const seconds = duration({ max: limits.taskSeconds });

const unnamedJob = z.strictObject({
  maps: tasks,
  map_seconds: seconds,
  reduces: tasks.default(0),
  reduce_seconds: seconds.optional(),
  after: z.union([text, z.array(text)]).optional(),
  weight: number({ min: 0, max: Number.MAX_SAFE_INTEGER }).optional(),
  deadline: text.optional(),
  shuffle_bytes: text.optional(),
});
const namedJob = unnamedJob.extend({ name: text });
const keyBySpelling = new Map(Object.keys(namedJob.shape).map((key) => [looseSpelling(key), key]));

/** Takes `mapSeconds` for `map_seconds`. The object is changed in place, because it is what knows its lines. */
function respell(job: unknown): unknown {
  if (!isMapping(job)) return job;
  for (const typed of Object.keys(job)) {
    const key = keyBySpelling.get(looseSpelling(typed));
    if (key === undefined || key in job) continue;
    job[key] = job[typed];
    delete job[typed];
  }
  return job;
}

const jobList = z.array(z.preprocess(respell, namedJob));
const jobsByName = orderedMapping(text, z.preprocess(respell, unnamedJob)).transform((jobs) =>
  [...jobs].map(([name, job]) => ({ name, ...job })),
);
const workload = z.union([jobList, z.object({ jobs: z.union([jobList, jobsByName]) }).transform(({ jobs }) => jobs)]);

/** A JSON or YAML workload: a list of jobs, or `jobs:` holding a list or a mapping by name. */
export function readWorkloadDocument(file: string): WorkloadRow[] {
  const rows = parseYaml(readText(file), file, workload);
  if (rows.length === 0) throw new InputError('there are no jobs; list at least one', { file });
  return rows;
}
