import { InputError, type Place } from '../errors.ts';
import { limits } from '../limits.ts';
import { sum } from '../profiling/statistics.ts';
import type { PlanJob } from '../planning/types.ts';
import { didYouMean, quoted } from './suggest.ts';
import { readTable } from './table.ts';
import { readText } from './text.ts';
import { parseDuration, parseSize } from './values.ts';

/** One job of a workload file, in any format. */
export interface WorkloadRow {
  line?: number;
  name: string;
  maps: number;
  map_seconds: number;
  reduces: number;
  reduce_seconds?: number;
  /** A single text may hold several names. */
  after?: string | string[];
  weight?: number;
  deadline?: string;
  shuffle_bytes?: string;
}

const columns = {
  name: { type: 'text', aliases: ['job', 'job_name'] },
  maps: { type: 'count', aliases: ['map_tasks', 'mappers'], max: limits.tasksPerJob },
  map_seconds: { type: 'number', aliases: ['map_time'], max: limits.taskSeconds },
  reduces: { type: 'count', aliases: ['reduce_tasks', 'reducers'], max: limits.tasksPerJob },
  reduce_seconds: { type: 'number', aliases: ['reduce_time'], max: limits.taskSeconds, optional: true },
  after: { type: 'text', aliases: ['depends_on'], optional: true },
  weight: { type: 'number', optional: true },
  deadline: { type: 'text', aliases: ['deadline_seconds'], optional: true },
  shuffle_bytes: { type: 'text', aliases: ['shuffle'], optional: true },
} as const;

/** The jobs of a CSV, JSON or YAML workload file, as listed. */
export async function readWorkload(file: string): Promise<PlanJob[]> {
  const isDocument =
    /\.(json|ya?ml)$/i.test(file) || (!/\.[ct]sv$/i.test(file) && /^\s*([[{]|-[- ]|jobs:)/m.test(readText(file)));
  const rows: WorkloadRow[] = isDocument
    ? (await import('./workload-document.ts')).readWorkloadDocument(file)
    : withoutTotal(readTable(file, columns));
  if (rows.length > limits.jobsPerBatch) {
    throw new InputError(`there are ${rows.length} jobs, and the most is ${limits.jobsPerBatch}; split the file`, {
      file,
    });
  }
  const names = new Set<string>();
  for (const { name, line } of rows) {
    if (names.has(name)) throw new InputError(`two jobs are named ${quoted(name)}; rename one`, { file, line });
    names.add(name);
  }
  return rows.map((row) => atPlace({ file, line: row.line }, row.name, () => jobOf(row, names)));
}

/** A spreadsheet's closing row of sums is not a job. */
function withoutTotal(rows: WorkloadRow[]): WorkloadRow[] {
  const [jobs, last] = [rows.slice(0, -1), rows.at(-1)!];
  const isTotal = /^(grand )?(totals?|sum):?$/i.test(last.name) && last.maps === sum(jobs.map(({ maps }) => maps));
  return isTotal && jobs.length > 0 ? jobs : rows;
}

function atPlace(place: Place, name: string, read: () => PlanJob): PlanJob {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`job ${quoted(name)}: ${error.message}`, place) : error;
  }
}

function jobOf(row: WorkloadRow, names: Set<string>): PlanJob {
  if (row.reduces > 0 && row.reduce_seconds === undefined) {
    throw new InputError('it has reducers but no reduce_seconds; give the mean time of one, in seconds');
  }
  return {
    name: row.name,
    maps: { tasks: row.maps, meanSeconds: row.map_seconds },
    reduces: { tasks: row.reduces, meanSeconds: row.reduce_seconds ?? 0 },
    after: row.after === undefined ? undefined : [row.after].flat().flatMap((text) => namesIn(text, names)),
    weight: row.weight,
    deadlineSeconds: row.deadline === undefined ? undefined : parseDuration(row.deadline),
    shuffleBytes: row.shuffle_bytes === undefined ? undefined : parseSize(row.shuffle_bytes),
  };
}

/** A name may itself hold a separator, so text is split only while it is not a name. */
function namesIn(text: string, names: Set<string>): string[] {
  if (names.has(text)) return [text];
  const separator = [/[,;|]/, /\s/].find((pattern) => pattern.test(text));
  if (separator) return text.split(separator).flatMap((part) => (part.trim() ? namesIn(part.trim(), names) : []));
  throw new InputError(
    `after names ${quoted(text)}, which is not in the file; ${didYouMean(text, names) ?? 'add that job or remove the name'}`,
  );
}
