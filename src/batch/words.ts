import { type Command, parse, type Word, type WordPart } from 'unbash';
import { InputError } from '../errors.ts';

/** Splits a line as a shell would. Anything that a shell would do more with is refused, except globs and braces. */
export function splitWords(line: string): string[] {
  if (/\\[ \t]+\n/.test(line)) throw new InputError('a space follows the \\ at the end of a line; remove the space');
  const { name, prefix, suffix } = onlyCommand(line.trim());
  if (prefix.some(({ type }) => type === 'Assignment')) {
    throw new InputError('the command starts by setting a variable; put that under env:, or use shell:');
  }
  return [...prefix, ...(name ? [name] : []), ...suffix].map((word) => {
    if (word.type === 'Word') return plainValue(word);
    throw needsShell(word.type === 'Assignment' ? 'a shell built-in' : `a redirection (${word.operator})`);
  });
}

function onlyCommand(line: string): Command {
  const { commands, errors } = parse(line);
  if (errors?.[0]) throw new InputError(`the command cannot be split (${errors[0].message}); check its quotes`);
  const [statement, second] = commands;
  if (!statement) throw new InputError('the command is empty; give it a value');
  const follows = line.slice(statement.command.end).trimStart();
  if (/^[;&]/.test(follows)) throw needsShell(follows.charAt(0));
  if (second) throw needsShell('a second command (or a line that lacks its closing \\)');
  const { command } = statement;
  if (command.type === 'Command') return command;
  throw needsShell(('operators' in command && command.operators[0]) || 'shell syntax');
}

function plainValue(word: Word): string {
  if (/^~(\/|$)/.test(word.text)) throw needsShell('~');
  if (word.text.includes('\u00a0') && !/["']/.test(word.text))
    throw new InputError('an unquoted word holds an odd space');
  if (word.parts?.some(expands)) throw needsShell('$ or a command substitution');
  if (word.value.includes('\0')) throw new InputError('the command holds a NUL character; remove it');
  return word.value;
}

function expands(part: WordPart): boolean {
  if (/^(Simple|Parameter|Command|Arithmetic)Expansion$|^ProcessSubstitution$/.test(part.type)) return true;
  return 'parts' in part && (part.parts?.some(expands) ?? false);
}

function needsShell(what: string): InputError {
  return new InputError(`${what} needs a shell, and run: has none; use shell: instead, or single quotes if it is text`);
}
