import type { Command } from 'commander';
import { connect } from '../agent/connect.ts';
import { type Preview, previewBatch, type PreviewedJob } from '../agent/preview.ts';
import { formatDuration, formatTable, printable } from '../report/format.ts';
import { batchArgument, batchFrom, type BatchOptions, withBatchOptions } from './batch-options.ts';
import { printResult } from './command.ts';
import { htmlOption, type HtmlOptions, writeHtml } from './html-option.ts';
import { openWorkspace } from './workspace.ts';

interface Options extends BatchOptions, HtmlOptions {
  suggest?: boolean;
  apply?: string;
}

export function define(command: Command): void {
  command
    .addOption(htmlOption().conflicts(['suggest', 'apply']))
    .option('--suggest', 'list the after: edges that history shows no reason for')
    .option('--apply <edges>', 'drop suggested edges from the file: their numbers, as in 1,3, or all');
  withBatchOptions(command.argument('<batch>', batchArgument)).action(async (name: string, options: Options) => {
    if (options.suggest || options.apply !== undefined)
      return (await import('./plan-suggest.ts')).suggest(name, options);
    const preview = await previewOf(name, options);
    await writeHtml(options, ({ planDocument }) => planDocument(preview));
    printResult(options, preview, () => formatPreview(preview));
  });
}

export async function previewOf(name: string, options: BatchOptions): Promise<Preview> {
  const { db, config } = openWorkspace(options);
  const batch = batchFrom(config, name, options);
  const connections = connect(db, config);
  return previewBatch(connections, batch).finally(() => connections.launcher.close());
}

function formatPreview(preview: Preview): string {
  const { batch, date, policy, jobs } = preview;
  const rows = jobs.map((job, index) => [
    index + 1,
    job.name,
    job.maps || undefined,
    job.maps ? `${job.reduces}${job.setsReduces ? ' (set)' : ''}` : undefined,
    formatDuration(job.releaseSeconds),
    formatDuration(job.finishSeconds),
    job.basis,
  ]);
  const tuned = jobs.filter(
    (job) => job.setsReduces || job.couldSaveSeconds || job.reducesReason?.includes('its driver'),
  );
  return [
    `${batch} for ${date}, in ${policy.order} order${policy.order === 'auto' ? ` (${policy.objective})` : ''}. Nothing was submitted.`,
    formatTable(['', 'JOB', 'MAPS', 'REDUCERS', 'START', 'END', 'TIMES FROM'], rows),
    formatTotals(preview),
    section(
      'Reducers',
      tuned.map((job) => `${job.name}: ${job.reducesReason}`),
    ),
    section(
      'Kept in listed order',
      preview.pathOrder.map((edge) => `${edge.after} after ${edge.before}: ${edge.reason}`),
    ),
    section('Commands', jobs.flatMap(commandLines)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function formatTotals(preview: Preview): string {
  const {
    makespanSeconds,
    meanCompletionSeconds,
    listedMakespanSeconds,
    listedMeanCompletionSeconds,
    lowerBoundSeconds,
  } = preview;
  const table = formatTable(
    ['ESTIMATE', 'BATCH ENDS', 'MEAN JOB ENDS'],
    [
      ['this plan', formatDuration(makespanSeconds), formatDuration(meanCompletionSeconds)],
      ['as listed, untuned', formatDuration(listedMakespanSeconds), formatDuration(listedMeanCompletionSeconds)],
    ],
  );
  const gap = Math.round((makespanSeconds / lowerBoundSeconds - 1) * 100);
  return lowerBoundSeconds > 0
    ? `${table}\nNo order ends before ${formatDuration(lowerBoundSeconds)}; this plan is ${gap}% above that.`
    : table;
}

function commandLines({ name, command, overlay }: PreviewedJob): string[] {
  const settings = Object.entries(overlay).map(([key, value]) => `${key}=${value}`);
  return [`${name}: ${command}`, ...(settings.length > 0 ? [`  with ${settings.join(' ')}`] : [])];
}

function section(title: string, lines: string[]): string {
  return lines.length > 0 ? [title, ...lines.map((line) => `  ${printable(line)}`)].join('\n') : '';
}
