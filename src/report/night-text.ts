import { formatClock } from './format-time.ts';
import { formatTable, printable } from './format.ts';
import type { Failure, Night, NightRun } from './types.ts';
import {
  countsInOrder,
  describeDeadlinesMet,
  describeSaving,
  describeTimes,
  type Finding,
  findingsOf,
  findingTitles,
  headline,
  jobLabeller,
  optionalDuration,
  predictedSeconds,
} from './wording.ts';

const mostRows = 20;

const indented = (line: string): string => `  ${line}`;

export function nightAsText(night: Night): string {
  const findings = findingsOf(night);
  const paragraphs = [
    [[headline(night), describeDeadlinesMet(night)].filter(Boolean).join('; ') + `. Times are in ${night.timezone}.`],
    night.warnings,
    ...night.runs.map((run) => runLines(run, night.timezone)),
    titled('Failed', night.failures.flatMap(failureLines)),
    ...findingTitles.map(([kind, title]) => titled(title, findingLines(findings[kind]))),
    jobLines(night),
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(printable).join('\n'))
    .join('\n\n');
}

function titled(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [title, ...lines.map(indented)] : [];
}

function runLines(run: NightRun, timezone: string): string[] {
  const counts = countsInOrder(run.counts).map(([state, count]) => `${count} ${state}`);
  const lines = [describeTimes(run, timezone), describeSaving(run)].filter((line) => line !== undefined);
  return titled(`${run.batch} for ${run.date}: ${counts.join(', ')}`, lines);
}

function failureLines({ job, state, cause, nextCommands }: Failure): string[] {
  return [`${job} (${state})`, ...[cause, ...nextCommands.map((command) => `$ ${command}`)].map(indented)];
}

function findingLines(findings: Finding[]): string[] {
  const lines = findings.slice(0, mostRows).map(({ job, text }) => `${job}: ${text}`);
  return findings.length > mostRows ? [...lines, `and ${findings.length - mostRows} more`] : lines;
}

function jobLines(night: Night): string[] {
  const started = night.jobs.filter((job) => job.seconds !== undefined);
  if (started.length === 0) return [];
  const longest = new Set(started.toSorted((a, b) => (b.seconds ?? 0) - (a.seconds ?? 0)).slice(0, mostRows));
  const label = jobLabeller(night);
  const clock = (at?: number): string | undefined => (at ? formatClock(at, night.timezone) : undefined);
  const rows = started
    .filter((job) => longest.has(job))
    .map((job) => [
      label(job),
      job.state,
      ...[job.startedAt, job.finishedAt].map(clock),
      ...[job.seconds, predictedSeconds(job), job.usualSeconds].map(optionalDuration),
      job.reduces,
    ]);
  const table = formatTable(['JOB', 'STATE', 'STARTED', 'ENDED', 'TOOK', 'PREDICTED', 'USUAL', 'REDUCERS'], rows);
  const cut = started.length > mostRows ? ` (the ${mostRows} longest jobs; --json and --html have all)` : '';
  return titled(`Predicted against actual${cut}`, table.split('\n'));
}
