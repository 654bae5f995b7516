import { connect } from '../agent/connect.ts';
import { Advisor, type Suggestion } from '../agent/suggestions.ts';
import { findBatch } from '../batch/load.ts';
import { rewriteAfter } from '../batch/suggest/edit-after.ts';
import type { Edge } from '../batch/suggest/orderings.ts';
import type { BatchSpec } from '../batch/types.ts';
import { InputError } from '../errors.ts';
import { quoted } from '../input/suggest.ts';
import { formatDuration, formatTable, plural, printable } from '../report/format.ts';
import { batchFrom, type BatchOptions } from './batch-options.ts';
import { printResult } from './command.ts';
import { openWorkspace } from './workspace.ts';

interface Prediction {
  makespanSeconds: number;
  loosenedMakespanSeconds: number;
}

const warning =
  'History shows only the input and output paths of MapReduce jobs. It cannot see tables, or side files that a driver ' +
  'opens by itself: drop an edge only if you know that the two steps share none.';

function predict(advisor: Advisor, dropped: Edge[]): Prediction {
  return { makespanSeconds: advisor.makespanWithout([]), loosenedMakespanSeconds: advisor.makespanWithout(dropped) };
}

function formatPrediction({ makespanSeconds, loosenedMakespanSeconds }: Prediction): string {
  return `the batch would take an estimated ${formatDuration(loosenedMakespanSeconds)} instead of ${formatDuration(makespanSeconds)}`;
}

function formatSaving({ savedSeconds }: Suggestion): string | undefined {
  if (savedSeconds === undefined) return undefined;
  return savedSeconds < 0.05 ? 'nothing' : formatDuration(savedSeconds);
}

function edgeTable(edges: Suggestion[], heading: string, cell: (edge: Suggestion) => string | undefined): string[] {
  const rows = edges.map((edge) => [edge.number, edge.job, edge.after, cell(edge)]);
  return rows.length ? [formatTable(['EDGE', 'JOB', 'AFTER', heading], rows)] : [];
}

function list(advisor: Advisor, options: BatchOptions): void {
  const { edges } = advisor.orderings;
  const suggestions = advisor.withSavings(edges.filter(({ reason }) => !reason));
  const kept = edges.filter(({ reason }) => reason);
  const prediction = predict(advisor, suggestions);
  const advice = [
    `History shows no reason for ${plural(suggestions.length, 'edge')}:`,
    ...edgeTable(suggestions, 'DROPPING IT ALONE SAVES', formatSaving),
    `Without them all, ${formatPrediction(prediction)}.`,
    warning,
    'To drop some from the file, add --apply with their numbers, or --apply all.',
  ];
  printResult(options, { suggestions, kept, ...prediction, warning }, () =>
    [
      ...edgeTable(kept, 'KEPT BECAUSE', ({ reason }) => reason),
      ...(suggestions.length ? advice : ['There is no edge to suggest dropping.']),
    ].join('\n\n'),
  );
}

function pick(edges: Edge[], choice: string): Edge[] {
  if (choice.trim().toLowerCase() === 'all') return edges.filter(({ reason }) => !reason);
  return [...new Set(choice.trim().split(/[\s,]+/))].map((typed) => {
    const edge = edges.find(({ number }) => String(number) === typed);
    if (!edge)
      throw new InputError(`there is no edge ${quoted(typed)}; give numbers that --suggest lists, as in 1,3, or all`);
    if (edge.reason)
      throw new InputError(
        printable(`edge ${typed} is not suggested: ${edge.reason}; edit the file to drop it even so`),
      );
    return edge;
  });
}

function apply(advisor: Advisor, spec: BatchSpec, choice: string, options: BatchOptions): void {
  const { orderings } = advisor;
  const dropped = pick(orderings.edges, choice);
  const lists = orderings.without(dropped);
  const added = spec.jobs.flatMap(({ name: job, after: before }) =>
    lists
      .get(job)!
      .filter((after) => !before.includes(after))
      .map((after) => ({ job, after, reason: orderings.reasonFor(job, after) })),
  );
  const prediction = predict(advisor, dropped);
  if (dropped.length) rewriteAfter(spec, lists);
  const lines = [
    ...dropped.map(({ job, after }) => `dropped ${job} after ${after}`),
    ...added.map(({ job, after, reason }) => `added ${job} after ${after}: ${reason}`),
    `With ${spec.file} changed, ${formatPrediction(prediction)}. Send a running agent SIGHUP to reload it.`,
    warning,
  ];
  printResult(options, { file: spec.file, dropped, added, ...prediction, warning }, () =>
    dropped.length ? lines.map(printable).join('\n') : 'There is no edge to drop.',
  );
}

/** `plan --suggest`. */
export async function suggest(name: string, options: BatchOptions & { apply?: string }): Promise<void> {
  const { db, config } = openWorkspace(options);
  const spec = findBatch(config, name);
  const batch = batchFrom(config, name, options);
  const connections = connect(db, config);
  const advisor = await Advisor.of(connections, batch).finally(() => connections.launcher.close());
  if (options.apply === undefined) list(advisor, options);
  else apply(advisor, spec, options.apply, options);
}
