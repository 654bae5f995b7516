import type { Redirection, Word } from 'unbash';
import { expandWords } from './expand.ts';
import { note, type Shell } from './shell.ts';
import { commandWords } from './substitutions.ts';
import { outline, textIfKnown, Unknown, valueOf, type Value } from './value.ts';

export interface Redirect {
  /** `merge` joins standard output and error. */
  kind: 'log' | 'file' | 'discard' | 'merge';
  /** With its descriptor, as in `2>>`. */
  operator: string;
  target: Value;
  /** Written by way of `tee`. */
  copied?: boolean;
}

function kindOf(target: Value): Redirect['kind'] {
  const path = outline(target);
  if (path === '/dev/null') return 'discard';
  return /\.(log|err)(\.[^/a-z]*)?$|^\/var\/log\//i.test(path) ? 'log' : 'file';
}

/** `tee FILE` or `tee -a FILE`, as the redirection that it amounts to. */
export function teeRedirect([name, ...args]: Value[], descriptor = ''): Redirect {
  const appends = textIfKnown(args[0]) === '-a';
  const [target, extra] = args.slice(appends ? 1 : 0);
  if (textIfKnown(name) !== 'tee' || !target || target[0] === '-' || extra) throw new Unknown();
  return { kind: kindOf(target), operator: `${descriptor}${appends ? '>>' : '>'}`, target, copied: true };
}

function readTarget(shell: Shell, word: Word, descriptor: string, operator: string): Redirect {
  const [part, otherPart] = word.parts ?? [];
  if (part?.type === 'ProcessSubstitution') {
    const [statement, second] = part.script?.commands ?? [];
    const tee = statement?.command;
    if (otherPart || second || tee?.type !== 'Command' || tee.redirects.length) throw new Unknown();
    return teeRedirect(commandWords(shell, tee), operator.startsWith('&') ? '&' : descriptor);
  }
  const [target, extra] = expandWords(shell, [word]);
  if (!target || extra) throw new Unknown();
  const kind = operator === '<' && kindOf(target) === 'log' ? 'file' : kindOf(target);
  return { kind, operator: descriptor + operator, target };
}

export function readRedirects(shell: Shell, nodes: readonly Redirection[]): Redirect[] {
  return nodes.map((node) => {
    if (node.type !== 'Redirect' || !node.target || node.descriptor?.type === 'FileDescriptorVariable') {
      throw new Unknown();
    }
    const descriptor = String(node.descriptor?.value ?? '');
    if (!/^[12]?$/.test(descriptor)) throw new Unknown();
    if (/^(&?>>?|<)$/.test(node.operator)) return readTarget(shell, node.target, descriptor, node.operator);
    if (node.operator !== '>&' || !/^[12]$/.test(node.target.text)) throw new Unknown();
    return { kind: 'merge', operator: `${descriptor}>&`, target: valueOf(node.target.text) };
  });
}

export function onlyLogs(redirects: Redirect[]): boolean {
  return redirects.every(({ kind }) => kind !== 'file');
}

/** Whether leaving these out loses no file, or none but logs that the operator has given up. */
export function canLeaveOut(shell: Shell, redirects: Redirect[]): boolean {
  if (!onlyLogs(redirects)) return false;
  if (!redirects.some(({ kind }) => kind === 'log')) return true;
  if (shell.options.dropLogs) note(shell, 'the log file is no longer written; warpbeam logs shows the output');
  return shell.options.dropLogs;
}

export function redirectText({ kind, operator, target, copied }: Redirect, quote: (value: Value) => string): string {
  if (!copied) return `${operator}${kind === 'merge' ? '' : ' '}${quote(target)}`;
  return `${operator.replace('>>', '>')} >(tee ${operator.endsWith('>>') ? '-a ' : ''}${quote(target)})`;
}
