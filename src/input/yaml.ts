import * as z from 'zod';
import { InputError } from '../errors.ts';
import { plural, printable } from '../report/format.ts';
import { didYouMean, quoted } from './suggest.ts';
import { parseSyntax, quoteIt, type Refuse } from './yaml-syntax.ts';
import { isMapping, offsetOf, ValueBuilder } from './yaml-values.ts';

interface Problem {
  path: PropertyKey[];
  message: string;
  unknownKey?: string;
}

const problemsShown = 5;

/**
 * Reads YAML or JSON. The schema sees every scalar as the text that was typed, and an empty value as undefined.
 * Top-level keys that start with `x-` only hold anchors, and are dropped.
 */
export function parseYaml<Schema extends z.ZodType>(text: string, file: string, schema: Schema): z.output<Schema> {
  const refuse: Refuse = (message, offset) => {
    throw new InputError(located(text, file, offset, message));
  };
  const root = new ValueBuilder(text, refuse).build(parseSyntax(text, refuse)) ?? {};
  if (isMapping(root)) for (const key of Object.keys(root)) if (key.startsWith('x-')) delete root[key];

  const result = schema.safeParse(root, { error: explain });
  if (result.success) return result.data;

  // A misspelt key is often the cause of the other problems, so it goes first.
  const problems = result.error.issues.flatMap((issue) => problemsOf(issue, []));
  problems.sort((a, b) => Number(b.unknownKey !== undefined) - Number(a.unknownKey !== undefined));
  const lines = problems.slice(0, problemsShown).map(({ path, message, unknownKey }) => {
    const offset = offsetOf(root, unknownKey === undefined ? path : [...path, unknownKey]) ?? 0;
    const where = path.map((step) => (typeof step === 'number' ? `[${step + 1}]` : `.${String(step).slice(0, 80)}`));
    return located(text, file, offset, `${where.length ? `${where.join('').replace(/^\./, '')}: ` : ''}${message}`);
  });
  if (problems.length > problemsShown) lines.push(`and ${plural(problems.length - problemsShown, 'more problem')}`);
  throw new InputError(lines.join('\n'));
}

function located(text: string, file: string, offset: number, message: string): string {
  const number = text.slice(0, Math.min(offset, text.trimEnd().length)).split('\n').length;
  const line = text.split('\n', number).at(-1) ?? '';
  // Pasting from a web page leaves these, and the first cannot be seen.
  if (line.includes('\u00a0')) message += '. The line holds a no-break space; retype its spaces';
  if (line.startsWith('```')) message = 'a Markdown fence; remove the ``` lines';
  return printable(`${file}:${number}: ${message}`);
}

function problemsOf(issue: z.core.$ZodIssue, above: PropertyKey[]): Problem[] {
  const path = [...above, ...issue.path];
  if (issue.code === 'unrecognized_keys') return [{ path, message: issue.message, unknownKey: issue.keys[0] }];
  const inner = issue.code === 'invalid_union' ? issue.errors.find((issues) => !issues.some(isWrongKind)) : undefined;
  return inner?.flatMap((each) => problemsOf(each, path)) ?? [{ path, message: issue.message }];
}

function isWrongKind(issue: z.core.$ZodIssue): issue is z.core.$ZodIssueInvalidType {
  return issue.code === 'invalid_type' && issue.path.length === 0;
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys') {
    const key = issue.keys[0] ?? '';
    const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
    return `unknown key ${quoted(key)}; ${didYouMean(key, known) ?? `the keys here are ${known.join(', ')}`}`;
  }
  if (issue.code === 'invalid_type') return wrongKind([issue.expected], issue.input);
  if (issue.code !== 'invalid_union') return undefined;
  const expected = issue.errors.flatMap((issues) => issues.filter(isWrongKind).map((each) => each.expected));
  return wrongKind(expected, issue.input);
}

function wrongKind(expected: string[], found: unknown): string {
  if (found === undefined) return 'missing; give it a value';
  const kindName = (kind: string): string =>
    kind === 'array' ? 'a list' : ['object', 'record', 'map'].includes(kind) ? '"key: value" lines' : 'a single value';
  const foundKind = kindName(Array.isArray(found) ? 'array' : typeof found);
  const fix =
    typeof found === 'object' && expected.includes('string')
      ? `if it is text that holds braces, brackets or ": ", ${quoteIt}`
      : 'check the indentation, the dashes and the space after each colon';
  return `expected ${[...new Set(expected.map(kindName))].join(' or ')}, found ${foundKind}; ${fix}`;
}
