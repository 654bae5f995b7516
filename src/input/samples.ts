import { InputError, messageOf } from '../errors.ts';
import { limits } from '../limits.ts';
import type { Sample, SignatureSample } from '../tuning/types.ts';
import { readTable, type Row } from './table.ts';
import { parseChoice, parseSize } from './values.ts';

export type FileSample = Sample & Partial<SignatureSample> & { line: number };

const sizeIn = (unit: string) =>
  ({ type: 'number', optional: true, aliases: [`size_${unit}`, `input_size_${unit}`, unit] }) as const;

const columns = {
  tasks: { type: 'count', min: 1, max: limits.tasksPerJob, aliases: ['reducers', 'reduces', 'reduce_tasks', 'maps'] },
  seconds: { type: 'number', min: 0.001, aliases: ['runtime_seconds', 'secs', 'runtime', 'duration', 'time'] },
  job: { type: 'text', optional: true, aliases: ['job_name'] },
  input_size: { type: 'text', optional: true, aliases: ['size', 'input'] },
  input_bytes: sizeIn('bytes'),
  input_mb: sizeIn('mb'),
  input_gb: sizeIn('gb'),
  input_tb: sizeIn('tb'),
  tuned: { type: 'text', optional: true },
  measured_by: { type: 'text', optional: true },
  cluster_mb: { type: 'count', optional: true },
  recorded_at: { type: 'text', optional: true },
} as const;

/** The samples in a file: all of them, or those that name `job` or no job at all. */
export function readSamples(file: string, job?: string): FileSample[] {
  const rows = readTable(file, columns);
  if (rows.length > limits.samplesPerFile) {
    throw new InputError(`there are over ${limits.samplesPerFile} samples; keep the recent ones`, { file });
  }
  const samples = rows.map((row) => {
    try {
      return toSample(row);
    } catch (error) {
      throw new InputError(messageOf(error), { file, line: row.line });
    }
  });
  const chosen = samples.filter((sample) => !job || !sample.job || sample.job === job);
  if (chosen.length === 0) throw new InputError(`no row is for the job ${job}; check --job`, { file });
  return chosen;
}

function toSample(row: Row<typeof columns>): FileSample {
  const sizes = [row.input_bytes, row.input_mb, row.input_gb, row.input_tb].map(
    (amount, index) => amount && Math.round(amount * ([1, 1e6, 1e9, 1e12][index] ?? 1)),
  );
  return {
    line: row.line,
    tasks: row.tasks,
    seconds: row.seconds,
    job: row.job?.replace(/^'(?=[-=+@'])/, ''),
    inputBytes: sizes.find(Boolean) ?? (row.input_size ? parseInputSize(row.input_size) : undefined),
    tuned: row.tuned ? parseChoice(row.tuned, ['reduces', 'maps'] as const, 'kind of task') : undefined,
    source: row.measured_by ? parseChoice(row.measured_by, ['import', 'calibration'] as const, 'source') : undefined,
    clusterMb: row.cluster_mb,
    recordedAt: row.recorded_at ? parseInstant(row.recorded_at) : undefined,
  };
}

/** So few bytes are more likely to be gigabytes with the unit left off. */
function parseInputSize(text: string): number | undefined {
  const bytes = parseSize(text.replace(/(?<=\d)\s(?=\d{3})/g, ''));
  if (bytes > 0 && bytes < 10_000 && /\d$/.test(text)) {
    throw new InputError(`input_size is "${text}", with no unit; write one, as in ${text}GB`);
  }
  return bytes || undefined;
}

function parseInstant(text: string): number {
  const instant = /^\d{4}[-/]\d\d?[-/]\d\d?|\b[a-z]{3}.*\d{4}/i.test(text) ? Date.parse(text) : NaN;
  if (Number.isNaN(instant)) {
    throw new InputError(`recorded_at is "${text}"; write it year first, as in 2026-03-31, or remove the column`);
  }
  return instant;
}

/** CSV that `readSamples` reads back. */
export function formatSamples(samples: SignatureSample[]): string {
  const rows = samples.map((sample) => [
    textCell(sample.job),
    sample.tasks,
    sample.seconds,
    sample.inputBytes,
    sample.tuned,
    sample.source,
    sample.clusterMb,
    new Date(sample.recordedAt).toISOString(),
  ]);
  return [
    'job,tasks,seconds,input_bytes,tuned,measured_by,cluster_mb,recorded_at',
    ...rows.map((row) => row.join(',')),
  ].join('\n');
}

/** The apostrophe stops a spreadsheet from running a name as a formula. */
function textCell(text: string): string {
  return `"${text.replace(/^[-=+@']/, "'$&").replaceAll('"', '""')}"`;
}
