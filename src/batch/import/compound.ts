import type { AndOr, Case, CompoundList, Elif, For, If, Pipeline, PipelineNode, SyntaxNode } from 'unbash';
import { evaluateArithmetic } from './arithmetic.ts';
import { isOneWord } from './builtins.ts';
import { evaluateCondition } from './conditions.ts';
import { expandPattern, expandValue, expandWords } from './expand.ts';
import { applyErrorExit, assumeSuccess, succeeded } from './failures.ts';
import { matches } from './patterns.ts';
import { onlyLogs, readRedirects, teeRedirect, type Redirect } from './redirects.ts';
import { Jump, note, restoring, statusOf, success, update, within, type Shell } from './shell.ts';
import { runCommand } from './simple-command.ts';
import { runList } from './statements.ts';
import { isJob, isMessage, redirectLaterSteps } from './steps.ts';
import { commandWords } from './substitutions.ts';
import { fieldsOf, Unknown, wholeNumber } from './value.ts';
import { setVariable } from './variables.ts';

/** Runs a condition, after which any part of `whole` may run. */
function test(shell: Shell, whole: SyntaxNode, condition: () => void): void {
  restoring(shell, ['tested'], () => {
    update(shell, { tested: true });
    within(shell, { following: { node: whole, outer: shell.following } }, condition);
  });
}

function runChain(shell: Shell, chain: AndOr, from: number): void {
  for (let index = from; index < chain.commands.length; index++) {
    const node = chain.commands[index]!;
    const isLast = index === chain.commands.length - 1;
    const operator = chain.operators[index - 1];
    const { status } = shell.state;
    if (
      isLast &&
      operator === '||' &&
      !status.value &&
      node.type === 'Command' &&
      /^(true|:)$/.test(node.name?.text ?? '')
    ) {
      if (!status.step || status.step.kind === 'job' || status.step.mustSucceed) throw new Unknown();
      update(shell, { status: statusOf(false) });
    }
    if (operator) assumeSuccess(shell, () => runChain(shell, chain, index));
    if (operator && succeeded(shell) !== (operator === '&&')) continue;
    if (isLast) runNode(shell, node);
    else test(shell, chain, () => runNode(shell, node));
  }
}

function runIf(shell: Shell, node: If, branches: readonly (If | Elif)[]): void {
  const [branch, ...later] = branches;
  if (!branch) return node.else ? runList(shell, node.else.commands) : update(shell, { status: success });
  const choose = (): void => (succeeded(shell) ? runList(shell, branch.then.commands) : runIf(shell, node, later));
  test(shell, node, () => runList(shell, branch.clause.commands));
  assumeSuccess(shell, choose);
  choose();
}

function runCase(shell: Shell, { word, items }: Case): void {
  const subject = expandValue(shell, word);
  const item = items.find(({ pattern }) => pattern.some((each) => matches(subject, expandPattern(shell, each))));
  if (item && (item.terminator ?? ';;') !== ';;') throw new Unknown();
  if (item?.body.commands.length) runList(shell, item.body.commands);
  else update(shell, { status: success });
}

function runFor(shell: Shell, { name, wordlist, body }: For): void {
  const values = wordlist ? expandWords(shell, wordlist) : shell.state.args;
  if (!values.every(isOneWord) || values.flatMap(fieldsOf).some(({ kind }) => kind === 'clock')) throw new Unknown();
  if (!values.length) update(shell, { status: success });
  for (const value of values) {
    setVariable(shell, name.value, { items: [value] });
    try {
      within(shell, { following: { node: body, outer: shell.following } }, () => runList(shell, body.commands));
    } catch (error) {
      if (!(error instanceof Jump) || !['break', 'continue'].includes(error.keyword)) throw error;
      if (error.keyword === 'break') return;
    }
  }
}

/** Only the steps, their order and the status get out of a subshell. */
export function runSubshell(shell: Shell, statements: CompoundList['commands']): void {
  const outer = shell.state;
  update(shell, { background: [] });
  try {
    within(shell, { following: undefined }, () => runList(shell, statements));
  } catch (error) {
    if (!(error instanceof Jump)) throw error;
    if (error.keyword !== 'exit') throw new Unknown();
  }
  const { after, status, timezone } = shell.state;
  shell.state = { ...outer, after, status, timezone };
}

export function runRedirected(shell: Shell, redirects: Redirect[], action: () => void): void {
  if (!redirects.length) return action();
  if (!onlyLogs(redirects)) throw new Unknown();
  restoring(shell, ['setup', 'redirected'], () => {
    const { status } = shell.state;
    redirectLaterSteps(shell, redirects);
    update(shell, { status });
    const { setup } = shell.state;
    action();
    if (shell.state.setup !== setup) throw new Unknown();
  });
}

/** `job | tee LOG`, where the log may be left out. Any other pipe is left to bash. */
function runLoggedPipe(shell: Shell, { commands: [first, tee, third] }: Pipeline): void {
  if (third || first?.type !== 'Command' || tee?.type !== 'Command' || tee.redirects.length) throw new Unknown();
  const [words, log] = [commandWords(shell, first), teeRedirect(commandWords(shell, tee))];
  const redirects = [log, ...readRedirects(shell, first.redirects)];
  const logged = onlyLogs(redirects) && (isJob(words) || isMessage(words, redirects));
  if (!shell.options.dropLogs || shell.state.redirected || !logged) throw new Unknown();
  if (shell.mode === 'record') shell.reached.push(tee);
  runCommand(shell, first, [log]);
  applyErrorExit(shell);
}

function runPipeline(shell: Shell, node: Pipeline): void {
  const negations = node.prefixes.filter(({ type }) => type === 'Negation').length;
  if (negations < node.prefixes.length) {
    if (!shell.options.dropLogs) throw new Unknown();
    note(shell, 'time is left out; warpbeam status shows how long each job took');
  }
  const [only, second] = node.commands;
  if (!only || negations > 1) throw new Unknown();
  const run = (): void => (second ? runLoggedPipe(shell, node) : runNode(shell, only));
  if (!negations) return run();
  test(shell, node, run);
  const { status } = shell.state;
  update(shell, { status: status.value ? statusOf(!succeeded(shell)) : { ...status, negated: !status.negated } });
}

/** Follows one command as bash would, or throws Unknown. */
export function runNode(shell: Shell, node: PipelineNode | AndOr): void {
  switch (node.type) {
    case 'AndOr':
      return runChain(shell, node, 0);
    case 'Pipeline':
      return runPipeline(shell, node);
    case 'If':
      return runIf(shell, node, [node, ...node.elif]);
    case 'Case':
      return runCase(shell, node);
    case 'For':
      return runFor(shell, node);
    case 'BraceGroup':
      return runList(shell, node.body.commands);
    case 'Redirected':
      return runRedirected(shell, readRedirects(shell, node.redirects), () => runNode(shell, node.command));
    case 'Function':
      return update(shell, { functions: new Map(shell.state.functions).set(node.name.value, node), status: success });
    case 'Command':
      runCommand(shell, node);
      break;
    case 'Subshell':
      runSubshell(shell, node.body.commands);
      break;
    case 'TestCommand':
      update(shell, { status: statusOf(evaluateCondition(shell, node.expression)) });
      break;
    case 'ArithmeticCommand':
      update(shell, { status: statusOf(wholeNumber(evaluateArithmetic(shell, node.expression)) !== 0) });
      break;
    default:
      throw new Unknown();
  }
  applyErrorExit(shell);
}
