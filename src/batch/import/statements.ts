import type { Statement } from 'unbash';
import { InputError } from '../../errors.ts';
import { limits } from '../../limits.ts';
import { runNode, runSubshell } from './compound.ts';
import { assumeSuccess } from './failures.ts';
import { checkpoint, restoring, Rewind, rollBack, success, update, within, type Shell, type Site } from './shell.ts';
import { lastReader, recordStretch } from './stretch.ts';
import { Unknown } from './value.ts';

function runBackground(shell: Shell, statement: Statement): void {
  if (shell.mode !== 'record') throw new Unknown();
  const { command } = statement;
  const { after, functions } = shell.state;
  const hasInnerCommands =
    command.type === 'Command' ? functions.has(command.name?.value ?? '') : command.type !== 'Pipeline';
  restoring(shell, ['tested'], () => {
    // A lone command's failure matters only to a `wait` that names it.
    if (!hasInnerCommands) update(shell, { tested: true });
    runSubshell(shell, [{ type: 'Statement', pos: statement.pos, end: command.end, command, background: false }]);
  });
  const job = { site: shell.site, lastSteps: shell.state.after, status: shell.state.status };
  update(shell, { after, status: success, background: [...shell.state.background, job], lastBackground: job });
}

/** If the next statement looks at `$?`, the status must be settled now or the two must share a step. */
function settleStatus(shell: Shell, { statements, index }: Site): void {
  const next = statements[index + 1];
  if (!next) return;
  const { reads, writes } = shell.script.effectsOf(next);
  if (reads.has('PIPESTATUS') || reads.has('_')) throw new Unknown();
  if (!reads.has('?')) return;
  assumeSuccess(shell, () =>
    runList(shell, statements.slice(index + 1, lastReader(shell, statements, index + 1, writes) + 1)),
  );
}

function runStatement(shell: Shell, site: Site): void {
  if (++shell.statementsRun > limits.importedStatements) {
    const { file, lineOf } = shell.script;
    const cause = `the script runs over ${limits.importedStatements} commands; split it, or shorten its loops`;
    throw new InputError(cause, { file, line: lineOf(site.pos) });
  }
  const statement = site.statements[site.index]!;
  if (statement.background) runBackground(shell, statement);
  else runNode(shell, statement.command);
  settleStatus(shell, site);
}

/** The site in this pass from which the statements must be left to bash, given why they could not be followed. */
function stretchStart(error: unknown, current: Site): Site {
  if (error instanceof Unknown) return current;
  if (error instanceof Rewind) {
    for (let site: Site | undefined = error.site; site; site = site.parent) if (site.pass === current.pass) return site;
  }
  throw error;
}

/** Returns the index of the last statement that the step took in. */
function leaveToBash(shell: Shell, error: unknown, current: Site): number {
  const start = stretchStart(error, current);
  rollBack(shell, start.checkpoint);
  try {
    return within(shell, { site: start }, () => recordStretch(shell));
  } catch (next) {
    if (next instanceof Rewind) return leaveToBash(shell, next, start);
    // A status cannot be handed from one step to the next.
    if (
      next instanceof Unknown &&
      start.previous &&
      shell.script.effectsOf(start.statements[start.index]!).reads.has('?')
    ) {
      return leaveToBash(shell, next, start.previous);
    }
    throw next;
  }
}

/** Follows a list of statements. Those that cannot be followed become shell steps. */
export function runList(shell: Shell, statements: readonly Statement[]): void {
  const [pass, parent] = [{}, shell.site];
  let previous: Site | undefined;
  for (let index = 0; index < statements.length; index++) {
    const site: Site = {
      statements,
      index,
      pos: statements[index]!.pos,
      pass,
      parent,
      previous,
      checkpoint: checkpoint(shell),
    };
    const following = { node: statements, from: index + 1, outer: shell.following };
    previous = site;
    try {
      within(shell, { site, following }, () => runStatement(shell, site));
    } catch (error) {
      if (shell.mode !== 'record') throw error;
      index = leaveToBash(shell, error, site);
      previous = undefined;
    }
  }
}
