import { basename, parse } from 'node:path';
import { Document, Scalar, YAMLMap } from 'yaml';
import { printable } from '../../report/format.ts';
import { minimalEdges } from '../minimal-edges.ts';
import { commandBatchName } from '../names.ts';
import { placeComments } from './comments.ts';
import { datedText, needsNoQuotes } from './quoting.ts';
import type { Draft, Shell } from './shell.ts';
import { isConcrete, type Value } from './value.ts';

export function needsShell({ kind, prelude, redirects, words }: Draft): boolean {
  return kind !== 'job' || prelude.length > 0 || redirects.length > 0 || !words.every(isConcrete);
}

function shellScript({ kind, prelude, body, cleanup, mustSucceed }: Draft): string {
  if (kind !== 'script') return [...prelude, mustSucceed || kind !== 'command' ? body : `${body} || true`].join('\n');
  const ending = !mustSucceed ? [...cleanup, 'true'] : cleanup.length ? ['status=$?', ...cleanup, 'exit $status'] : [];
  return [...prelude, body, ...ending].join('\n');
}

/** A `run:` line is split before its dates are filled in, so a placeholder with braces in it stays one word. */
function runLine(words: Value[]): string {
  const quote = (word: Value): string =>
    needsNoQuotes(word) ? datedText(word) : `'${datedText(word).replaceAll("'", "'\\''")}'`;
  return words.map(quote).join(' ');
}

function commentText(lines: string[]): string | undefined {
  return lines.map((line) => printable(line.slice(1)) || ' ').join('\n') || undefined;
}

/** Text that any YAML reader takes as text. */
function textNode(text: string): Scalar {
  const node = new Scalar(text);
  if (/^(y|n|yes|no|on|off|[\d_:.-]+)$/i.test(text)) node.type = Scalar.QUOTE_SINGLE;
  return node;
}

function textMap(entries: [string, string][]): Map<Scalar, Scalar> | undefined {
  return entries.length ? new Map(entries.map(([key, value]) => [textNode(key), textNode(value)])) : undefined;
}

/** The batch file. What all steps share is written once, at the top. */
export function batchText({ script, state, steps }: Shell, names: Map<Draft, string>): string {
  const document = new Document();
  const comments = placeComments(script, steps);
  const indexes = new Map(steps.map((step, index) => [step, index]));
  const { edges } = minimalEdges(steps.map(({ after }) => after.map((step) => indexes.get(step)!)));
  const first = steps[0]!;
  const sharedEnv = Object.entries(first.env).filter(([key, value]) => steps.every(({ env }) => env[key] === value));
  const sharedCwd = steps.every(({ cwd }) => cwd === first.cwd) ? first.cwd : undefined;
  const fileName = printable(parse(script.file).name).trim();

  const jobs = new YAMLMap();
  steps.forEach((step, index) => {
    const after = edges[index]!.map((earlier) => textNode(names.get(steps[earlier]!)!));
    const job = document.createNode({
      ...(needsShell(step) ? { shell: shellScript(step) } : { run: runLine(step.words) }),
      cwd: sharedCwd ? undefined : step.cwd,
      env: textMap(Object.entries(step.env).filter(([key]) => !sharedEnv.some(([shared]) => shared === key))),
      after: after.length ? document.createNode(after, { flow: true }) : undefined,
    });
    const key = Object.assign(textNode(names.get(step)!), {
      commentBefore: commentText(comments.above.get(step)!),
      spaceBefore: index > 0,
    });
    jobs.items.push(document.createPair(key, job));
  });
  document.contents = document.createNode({
    name: textNode(fileName === commandBatchName || !fileName ? 'imported' : fileName),
    timezone: state.timezone || undefined,
    cwd: sharedCwd,
    env: textMap(sharedEnv),
    jobs,
  });
  document.commentBefore = commentText([`# Imported from ${basename(script.file)}.`, ...comments.header]) ?? null;
  document.comment = commentText(comments.footer) ?? null;
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, blockQuote: 'literal' });
}
