import { resolve } from 'node:path';
import { forEachChild, parse, type Statement, type SyntaxNode } from 'unbash';
import { InputError } from '../../errors.ts';
import { limits } from '../../limits.ts';
import { effectsReader, type Effects } from './effects.ts';

export interface Script {
  file: string;
  /** Absolute: what `$0` stands for. */
  path: string;
  source: string;
  shebang: string;
  statements: readonly Statement[];
  /** Every node whose position is in `source`, parents first. */
  nodes: SyntaxNode[];
  lineOf: (pos: number) => number;
  effectsOf: (node: SyntaxNode) => Effects;
  commentsBetween: (from: number, to: number) => Comment[];
}

export interface Comment {
  pos: number;
  text: string;
}

/** Visits a node and all below it, except below those for which `visitor` returns false. */
export function visit(node: SyntaxNode, visitor: (node: SyntaxNode) => boolean | void): void {
  // Backticks with escapes in them are parsed from a decoded copy, so their positions are not the file's.
  if (node.type === 'Script' && node.source !== undefined) return;
  if (visitor(node) !== false) forEachChild(node, (child) => visit(child, visitor));
}

/** The index of the first item that passes a test which all later items pass too. */
export function firstPassing<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The parser leaves comments out, so they are whatever starts with `#` outside all words. */
function findComments(source: string, nodes: SyntaxNode[], from: number): Comment[] {
  const inWord = new Uint8Array(source.length).fill(1, 0, from);
  for (const { type, pos, end } of nodes) {
    if (/^(Word|HereDocBody|HereDocDelimiter|ArithmeticCommand)$/.test(type)) inWord.fill(1, pos, end);
  }
  const comments: Comment[] = [];
  const comment = /(?<![^\s;&|()])#.*/g;
  for (let match; (match = comment.exec(source));) {
    if (inWord[match.index]) comment.lastIndex = match.index + 1;
    else comments.push({ pos: match.index, text: match[0].trimEnd() });
  }
  return comments;
}

/** Where substitutions first nest past the limit. The parser takes quadratic time over such a script. */
function tooDeepAt(source: string): number | undefined {
  let depth = 0;
  for (const { 0: bracket, index } of source.matchAll(/\$[({]|[)}]/g)) {
    depth = bracket.startsWith('$') ? depth + 1 : Math.max(depth - 1, 0);
    if (depth > limits.scriptDepth) return index;
  }
  return undefined;
}

export function parseScript(source: string, file: string): Script {
  if (source.includes('\0')) throw new InputError('the file is not a text script; save it as UTF-8', { file });
  const lineEnds = [...source.matchAll(/\n/g)].map((match) => match.index);
  const lineOf = (pos: number): number => firstPassing(lineEnds, (end) => end >= pos) + 1;
  const shebang = /^#!.*/.exec(source)?.[0] ?? '';
  if (shebang && !/\b(ba|da|k)?sh\b/.test(shebang)) {
    throw new InputError(`only sh and bash scripts can be imported, and this starts with ${shebang}`, {
      file,
      line: 1,
    });
  }
  const deepAt = tooDeepAt(source);
  if (deepAt !== undefined) {
    const cause = `substitutions are nested over ${limits.scriptDepth} deep; close them, or move some into variables`;
    throw new InputError(cause, { file, line: lineOf(deepAt) });
  }
  const root = parse(source);
  const nodes: SyntaxNode[] = [];
  visit(root, (node) => {
    const error = node.type === 'Script' ? node.errors?.[0] : undefined;
    if (error) throw new InputError(`${error.message}; check it with bash -n`, { file, line: lineOf(error.pos) });
    if (node.type === 'Word' && node.text.endsWith('\\ ') && /^[ \t]*\n/.test(source.slice(node.end, node.end + 200))) {
      throw new InputError(
        'a space follows the \\ at the end of the line, so bash ends the command there; remove one or the other',
        {
          file,
          line: lineOf(node.end),
        },
      );
    }
    nodes.push(node);
  });
  const effectsOf = effectsReader(nodes);
  const comments = findComments(source, nodes, shebang.length);
  const firstFrom = (from: number): number => firstPassing(comments, ({ pos }) => pos >= from);
  const commentsBetween = (from: number, to: number): Comment[] => comments.slice(firstFrom(from), firstFrom(to));
  const statements = root.commands;
  return { file, path: resolve(file), source, shebang, statements, nodes, lineOf, effectsOf, commentsBetween };
}
