import { parse, type Command, type Function as FunctionNode } from 'unbash';
import { changesShellState, declaringBuiltins } from './builtin-effects.ts';
import { assignedVariable, builtins, declare, isOneWord } from './builtins.ts';
import { runNode, runRedirected } from './compound.ts';
import { readRedirects, type Redirect } from './redirects.ts';
import { Jump, restoring, success, update, within, type Shell } from './shell.ts';
import { recordCommand, redirectLaterSteps } from './steps.ts';
import { commandWords } from './substitutions.ts';
import { joinValues, knownText, textIfKnown, Unknown, type Value } from './value.ts';
import { restoreVariables, setVariable } from './variables.ts';

const deepestCall = 50;

function assignPrefix(shell: Shell, node: Command, exported?: true): string[] {
  return node.prefix.flatMap((part) => {
    if (part.type !== 'Assignment') return [];
    setVariable(shell, part.name, { ...assignedVariable(shell, part), exported });
    return part.name;
  });
}

function callFunction(shell: Shell, { body }: FunctionNode, args: Value[]): void {
  let depth = 0;
  for (let site = shell.site.parent; site; site = site.parent) depth++;
  if (body.type === 'CompoundList' || depth > deepestCall || !args.every(isOneWord)) throw new Unknown();
  const outerVariables = shell.state.variables;
  const hidden = new Set([...shell.script.effectsOf(body).locals, '@']);
  restoring(shell, ['args', 'locals'], () => {
    update(shell, { args, locals: new Set() });
    try {
      within(shell, { following: { node: [], hidden, outer: shell.following } }, () => runNode(shell, body));
    } catch (error) {
      if (!(error instanceof Jump && error.keyword === 'return')) throw error;
    }
    restoreVariables(shell, shell.state.locals!, outerVariables);
  });
}

/** `eval "$COMMAND"`, where the text turns out to be one command. */
function evaluate(shell: Shell, args: Value[], redirects: Redirect[]): void {
  // Dates are not text yet, so each goes through the parser as a variable that holds it.
  const { variables } = shell.state;
  const names: string[] = [];
  const text = joinValues(args).map((piece) => {
    if (typeof piece === 'string' || piece.kind === 'glob') return typeof piece === 'string' ? piece : piece.text;
    if (piece.kind !== 'date') throw new Unknown();
    names.push(`eval_date_${names.length}`);
    setVariable(shell, names.at(-1)!, { items: [[piece]], exported: false });
    return `\${${names.at(-1)}}`;
  });
  const { commands, errors } = parse(text.join(''));
  const command = commands[0]?.command;
  if (errors?.length || commands.length > 1 || commands[0]?.background || command?.type !== 'Command')
    throw new Unknown();
  const words = commandWords(shell, command);
  const allRedirects = [...redirects, ...readRedirects(shell, command.redirects)];
  const name = knownText(words[0]);
  const datesMisread = words.some((word) =>
    word
      .filter((piece) => typeof piece === 'string')
      .join('')
      .includes('eval_date_'),
  );
  if (command.prefix.length || datesMisread || changesShellState(name) || shell.state.functions.has(name)) {
    throw new Unknown();
  }
  restoreVariables(shell, names, variables);
  recordCommand(shell, words, allRedirects);
}

function runWords(shell: Shell, words: Value[], redirects: Redirect[]): void {
  const [command, ...args] = words;
  if (!command) throw new Unknown();
  const name = textIfKnown(command) ?? '';
  const definition = shell.state.functions.get(name);
  const builtin = builtins.get(name);
  if (definition) return runRedirected(shell, redirects, () => callFunction(shell, definition, args));
  if (name === 'exec' && !args.length) return redirectLaterSteps(shell, redirects);
  if (name === 'eval') return evaluate(shell, args, redirects);
  // Every step outlives its terminal anyway.
  if (name === 'nohup' && args[0] && args[0][0] !== '-') return recordCommand(shell, args, redirects);
  if (builtin && redirects.every(({ kind }) => kind === 'discard' || kind === 'merge')) {
    return update(shell, { status: builtin(shell, args) ?? success });
  }
  if (
    changesShellState(name) ||
    ['command', 'builtin'].includes(name) ||
    (textIfKnown(args[0]) === '-v' && name === 'printf')
  ) {
    throw new Unknown();
  }
  recordCommand(shell, words, redirects);
}

export function runCommand(shell: Shell, node: Command, pipedTo: Redirect[] = []): void {
  if (shell.mode === 'record') shell.reached.push(node);
  const name = node.name?.text;
  if (name === undefined || declaringBuiltins.includes(name)) {
    if (node.redirects.length || (name && node.prefix.length)) throw new Unknown();
    if (name) declare(shell, name, node);
    else assignPrefix(shell, node);
    return update(shell, { status: success });
  }
  const words = commandWords(shell, node);
  const redirects = [...pipedTo, ...readRedirects(shell, node.redirects)];
  const { variables } = shell.state;
  const temporary = assignPrefix(shell, node, true);
  runWords(shell, words, redirects);
  if (temporary.length) restoreVariables(shell, temporary, variables);
}
