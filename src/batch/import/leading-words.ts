import type { Command, Statement, SyntaxNode, Word } from 'unbash';
import { changesShellState, declaringBuiltins } from './builtin-effects.ts';
import { expandWords } from './expand.ts';
import { visit } from './script.ts';
import { attempt, checkpoint, rollBack, type Shell } from './shell.ts';
import { runCommand } from './simple-command.ts';
import { isJob } from './steps.ts';
import { outline, valueOf, type Value } from './value.ts';

const incidental = /^(echo|printf|date|tee|true|false|test|\[|:|mktemp|sleep|log.*)$/;

function roughWords(shell: Shell, { name, args }: Command): Value[] {
  const words = [name, ...args].filter((word): word is Word => word?.type === 'Word');
  return words.flatMap(
    (word) => attempt(shell, () => expandWords(shell, [word])) ?? [valueOf(word.value.replace(/[$`].*/s, ''))],
  );
}

/** The words of the command that best says what a stretch is for, as far as they are known. */
export function leadingWords(shell: Shell, statements: readonly Statement[]): Value[] {
  const before = checkpoint(shell);
  const commands: Value[][] = [];
  const collect = (node: SyntaxNode): boolean => {
    if (node.type === 'Command' && node.name) commands.push(roughWords(shell, node));
    if (node.type === 'Command' && (!node.name || declaringBuiltins.includes(node.name.text))) {
      attempt(shell, () => runCommand(shell, node));
    }
    return node.type !== 'Function';
  };
  for (const statement of statements) visit(statement, collect);
  rollBack(shell, before);
  const matters = ([name = []]: Value[]): boolean =>
    !incidental.test(outline(name)) && !changesShellState(outline(name));
  return commands.find(isJob) ?? commands.find(matters) ?? commands[0] ?? [valueOf('step')];
}
