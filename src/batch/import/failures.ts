import { checkpoint, Jump, rollBack, statusOf, stopsOnError, update, within, type Draft, type Shell } from './shell.ts';
import { outline, textIfKnown, Unknown } from './value.ts';

/** Whether `$?` is known to be 0. */
export function succeeded(shell: Shell): boolean {
  const { value } = shell.state.status;
  if (!value) throw new Unknown();
  return textIfKnown(value) === '0';
}

/** Does what `set -e` does after a command. */
export function applyErrorExit(shell: Shell): void {
  const { status } = shell.state;
  if (!stopsOnError(shell.state)) return;
  if (status.value) {
    if (!succeeded(shell)) throw new Jump('exit', shell.site);
  } else {
    if (!status.step || status.negated) throw new Unknown();
    status.step.mustSucceed = true;
    update(shell, { status: statusOf(true) });
  }
}

/** Commands whose failure is a fault, and never an answer that a script branches on. */
function shouldSucceed({ kind, words }: Draft): boolean {
  const line = words.map((word) => outline(word)).join(' ');
  return kind === 'job' || (kind === 'command' && /^mkdir -p |^\S+ d?fs (-mkdir -p|-rm( -\w+)* -f) /.test(line));
}

/** Whether `path`, run after a failure, ends the script in failure. It may do nothing that takes a step. */
function endsInFailure(shell: Shell, negated: boolean, path: () => void): boolean {
  const before = checkpoint(shell);
  update(shell, { status: negated ? statusOf(true) : { value: [{ kind: 'failure' }] } });
  try {
    within(shell, { mode: 'failure' }, path);
    return false;
  } catch (error) {
    if (!(error instanceof Jump)) throw error;
    if (error.keyword !== 'exit' || succeeded(shell)) throw new Unknown();
    return true;
  } finally {
    rollBack(shell, before);
  }
}

/**
 * Settles a step's status as success, so that a branch on it can be followed. That is sound when a failure would stop
 * the script, since a failed step stops its dependants; and a failed MapReduce job stops them in any case.
 */
export function assumeSuccess(shell: Shell, failurePath: () => void): void {
  const { status } = shell.state;
  if (status.value) return;
  const { step, negated = false } = status;
  if (!step || !(endsInFailure(shell, negated, failurePath) || shouldSucceed(step))) throw new Unknown();
  step.mustSucceed = true;
  update(shell, { status: statusOf(!negated) });
}
