import { realpathSync } from 'node:fs';
import { posix } from 'node:path';
import type { Command, ParsedScript, Word } from 'unbash';
import { evaluateDate } from './dates.ts';
import { changeDirectory } from './directories.ts';
import { expandWords } from './expand.ts';
import { readRedirects } from './redirects.ts';
import { restoring, type Shell } from './shell.ts';
import { fieldsOf, joinValues, knownText, Unknown, valueOf, wholeNumber, type Value } from './value.ts';
import { workingDirectory } from './variables.ts';

const mostNumbers = 20_000;

export function commandWords(shell: Shell, node: Command): Value[] {
  if (!node.name || node.args.some((argument) => argument.type !== 'Word')) throw new Unknown();
  return expandWords(shell, [node.name, ...(node.args as Word[])]);
}

function sequence(args: Value[]): Value {
  if (args.length < 1 || args.length > 2) throw new Unknown();
  const [from, to] = [args[1] ? wholeNumber(args[0]) : 1, wholeNumber(args.at(-1))];
  if (to - from > mostNumbers) throw new Unknown();
  return valueOf(Array.from({ length: to - from + 1 }, (_, step) => from + step).join('\n'));
}

function pathTool(shell: Shell, name: string, args: string[]): string {
  const [path, suffix, ...extra] = args.filter((word) => word !== '--');
  const resolved = name === 'realpath' ? path : name === 'readlink' && path === '-f' ? suffix : undefined;
  if (resolved === shell.script.path) return realpathSync(resolved);
  if (!path || path.startsWith('-') || path.includes('//') || path === '/' || extra.length) throw new Unknown();
  if (name === 'dirname' && suffix === undefined) return posix.dirname(path);
  if (name === 'basename') return posix.basename(path, suffix) || posix.basename(path);
  throw new Unknown();
}

function outputOf(shell: Shell, node: Command): Value {
  const [command, ...args] = commandWords(shell, node);
  const name = knownText(command).replace(/^(\/usr)?\/bin\//, '');
  const silenced = readRedirects(shell, node.redirects).every(({ kind }) => kind === 'discard' || kind === 'merge');
  const globs = args.flatMap(fieldsOf).some((field) => field.kind === 'glob');
  if (node.prefix.length || globs || shell.state.functions.has(name)) throw new Unknown();
  if (name === 'cd' && silenced) return (changeDirectory(shell, args), []);
  if (node.redirects.length) throw new Unknown();
  if (name === 'date') return evaluateDate(shell, args);
  if (name === 'pwd' && !args.length) return workingDirectory(shell);
  if (name === 'seq') return sequence(args);
  return valueOf(pathTool(shell, name, args.map(knownText)));
}

/** The output of `$(...)`, for the few commands that change nothing and whose answer can be worked out. */
export function substitute(shell: Shell, script: ParsedScript | undefined): Value {
  if (!script || script.errors?.length) throw new Unknown();
  const commands = script.commands.flatMap(({ command, background }) => {
    if (background || (command.type === 'AndOr' && command.operators.includes('||'))) throw new Unknown();
    return command.type === 'AndOr' ? command.commands : [command];
  });
  const outputs = restoring(shell, ['cwd', 'variables'], () =>
    commands.map((node) => {
      if (node.type !== 'Command') throw new Unknown();
      return outputOf(shell, node);
    }),
  );
  return joinValues(
    outputs.filter((output) => output.length),
    '\n',
  );
}
