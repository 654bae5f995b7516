import type { Command } from 'commander';
import { checkJobName } from '../batch/names.ts';
import { groupBy } from '../collections.ts';
import { InputError } from '../errors.ts';
import { formatSamples, readSamples } from '../input/samples.ts';
import { didYouMean, quoted } from '../input/suggest.ts';
import { parseSize } from '../input/values.ts';
import { formatBytes, formatTable, plural, printable } from '../report/format.ts';
import { inTransaction, type Store } from '../store/database.ts';
import { getSetting } from '../store/settings.ts';
import { forgetSignature, jobsWithSignatures, latestRunsOf, saveSamples, signatureOf } from '../store/signatures.ts';
import { summarise, type Summary } from '../tuning/summary.ts';
import type { SignatureSample } from '../tuning/types.ts';
import { type CommonOptions, printResult } from './command.ts';
import { curveTable, describeFit } from './fit-text.ts';
import { optionValue } from './option-value.ts';
import { openWorkspace } from './workspace.ts';

interface ImportOptions extends CommonOptions {
  job?: string;
  inputSize?: number;
}

export function define(command: Command): void {
  command.command('list', { isDefault: true }).description('every signature, with its counts').action(list);
  command.command('show').description("one job's samples and fit").argument('<batch/job>').action(show);
  command
    .command('import')
    .description('take samples from a file, in place of those for the same job and input size')
    .argument('<samples.csv>', 'with the columns tasks,seconds, and optionally job and input_size')
    .option('--job <batch/job>', 'the job, for rows that name none; rows of other jobs are skipped')
    .option('--input-size <size>', 'the input size, for rows that give none', optionValue(parseSize))
    .action(importFile);
  command
    .command('export')
    .description('print samples as CSV')
    .argument('[batch/job...]', 'default: all')
    .action(exportJobs);
  command.command('forget').description('remove signatures').argument('<batch/job...>').action(forget);
}

const storeOf = (options: CommonOptions): Store => openWorkspace(options).db;

function knownSignature(db: Store, job: string): SignatureSample[] {
  const samples = signatureOf(db, job);
  if (samples.length > 0) return samples;
  const hint = didYouMean(job, jobsWithSignatures(db)) ?? 'see `warpbeam signatures list`';
  throw new InputError(`${quoted(job)} has no signature; ${hint}`);
}

function summariesOf(db: Store, job: string): Summary[] {
  return summarise(knownSignature(db, job), latestRunsOf(db, job), getSetting(db, 'clusterMb'));
}

const sizeOf = ({ inputBytes }: Summary): string => (inputBytes ? formatBytes(inputBytes) : 'any');
const stateOf = ({ stale }: Summary): string => (stale ? `stale: ${stale}` : 'fresh');

function summaryTable(summaries: Summary[]): string {
  return formatTable(
    ['JOB', 'TUNES', 'INPUT', 'COUNTS', 'EFFICIENT', 'FAST', 'STATE'],
    summaries.map((each) => [
      each.job,
      each.tuned,
      sizeOf(each),
      each.curve.length,
      each.efficient,
      each.fast,
      stateOf(each),
    ]),
  );
}

function list(options: CommonOptions): void {
  const db = storeOf(options);
  const signatures = jobsWithSignatures(db).flatMap((job) => summariesOf(db, job));
  printResult(options, { signatures }, () =>
    signatures.length > 0
      ? summaryTable(signatures)
      : 'No signatures yet. Make one with `warpbeam calibrate` or `warpbeam signatures import`.',
  );
}

function show(job: string, options: CommonOptions): void {
  const signatures = summariesOf(storeOf(options), job);
  const describe = (summary: Summary): string =>
    [
      `${printable(job)}: ${summary.tuned}, input ${sizeOf(summary)}, ${stateOf(summary)}`,
      curveTable(summary),
      describeFit(summary),
    ].join('\n');
  printResult(options, { signatures }, () => signatures.map(describe).join('\n\n'));
}

function importFile(file: string, options: ImportOptions): void {
  const rows = readSamples(file, options.job);
  const db = storeOf(options);
  const [now, clusterNow] = [Date.now(), getSetting(db, 'clusterMb')];
  const samples = rows.map(({ line, job = options.job, ...row }): SignatureSample => {
    if (!job)
      throw new InputError('this row names no job; give --job BATCH/JOB, or fill in a job column', { file, line });
    if (!/^[^/]+\/./.test(checkJobName(job))) {
      throw new InputError(`the job ${quoted(job)} has no batch; write it as BATCH/JOB`, { file, line });
    }
    const { tuned = 'reduces', source = 'import', inputBytes = options.inputSize } = row;
    const { clusterMb = clusterNow, recordedAt = now } = row;
    return { ...row, job, tuned, source, inputBytes, clusterMb, recordedAt };
  });
  saveSamples(db, samples);
  const jobs = [...groupBy(samples, (sample) => sample.job).keys()];
  const signatures = jobs.flatMap((job) => summariesOf(db, job));
  printResult(options, { imported: samples.length, signatures }, () =>
    [
      `Imported ${plural(samples.length, 'sample')} of ${plural(jobs.length, 'job')}.`,
      summaryTable(signatures),
      'A count is set only for a job with `reduces: auto`.',
    ].join('\n'),
  );
}

function exportJobs(jobs: string[], options: CommonOptions): void {
  const db = storeOf(options);
  const samples = (jobs.length > 0 ? jobs : jobsWithSignatures(db)).flatMap((job) => knownSignature(db, job));
  printResult(options, { samples }, () => formatSamples(samples));
}

function forget(jobs: string[], options: CommonOptions): void {
  const db = storeOf(options);
  const forgotten = [...new Set(jobs)];
  inTransaction(db, () => {
    for (const job of forgotten) {
      knownSignature(db, job);
      forgetSignature(db, job);
    }
  });
  printResult(options, { forgotten }, () => `Forgot ${plural(forgotten.length, 'signature')}.`);
}
