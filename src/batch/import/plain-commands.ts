import { InputError } from '../../errors.ts';
import { followScript } from './follow.ts';
import { onlyLogs } from './redirects.ts';
import { parseScript } from './script.ts';
import type { Draft } from './shell.ts';

/** Undefined if a word is not known. The program and its jar may come from the environment: they name no data. */
function wordsOf({ kind, words, redirects }: Draft): string[] | undefined {
  if (kind === 'script' || !onlyLogs(redirects)) return undefined;
  const texts = words.map((word, index) => {
    const isProgram = index === 0 || (kind === 'job' && index === 2);
    const pieces = word.map((piece) => {
      if (typeof piece === 'string') return piece;
      return piece.kind === 'glob' ? piece.text : isProgram && piece.kind === 'inherited' ? 'unknown' : '\0';
    });
    return pieces.join('');
  });
  return texts.some((text) => text.includes('\0')) ? undefined : texts;
}

/** The commands that a shell step runs, apart from its logging. Undefined if only running it would tell. */
export function plainCommands(script: string): string[][] | undefined {
  try {
    const { steps, notes } = followScript(parseScript(script, 'step'), {
      args: [],
      dropLogs: true,
      directory: '/',
      env: {},
    });
    const commands = steps.map(wordsOf);
    return notes.some((note) => note.isAssumption) || !commands.every((words) => words !== undefined)
      ? undefined
      : commands;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
