import type { Function as FunctionNode, Statement, SyntaxNode } from 'unbash';
import type { Redirect } from './redirects.ts';
import type { Script } from './script.ts';
import { Unknown, valueOf, type Value } from './value.ts';

export interface ImportOptions {
  /** The script's own arguments. They may hold date placeholders. */
  args: string[];
  /** Leave out messages and redirections to log files. */
  dropLogs: boolean;
  /** Stand-ins for the directory and environment that the script is started in. */
  directory: string;
  env: Record<string, string | undefined>;
}

/** A step of the batch, before it has a name. */
export interface Draft {
  /** `job` is one MapReduce command, `message` an echo, `script` a stretch of source left to bash. */
  kind: 'job' | 'command' | 'message' | 'script';
  site: Site;
  /** Where its source ends. */
  end: number;
  /** The command; for a script, the one that it is named after. */
  words: Value[];
  redirects: Redirect[];
  /** Bash that rebuilds the script's state, the step itself, and what must follow it. */
  prelude: string[];
  body: string;
  cleanup: string[];
  env: Record<string, string>;
  cwd?: string;
  after: readonly Draft[];
  /** False where bash would carry on after a failure. A failed job holds back the later steps even so. */
  mustSucceed: boolean;
}

/** `$?`: known, or that of a step. With no `step`, nothing is known about it. */
export type Status = { value: Value } | { value?: undefined; step?: Draft; negated?: boolean };

export const success: Status = { value: valueOf('0') };
export const statusOf = (passed: boolean): Status => (passed ? success : { value: valueOf('1') });

export interface Background {
  site: Site;
  lastSteps: readonly Draft[];
  status: Status;
}

export interface Variable {
  /** Empty when unset; undefined when a step has changed it. */
  items: readonly Value[] | undefined;
  isArray?: boolean;
  exported?: boolean;
  /** Unset by the script, though its environment may hold it. */
  removed?: boolean;
}

/** Never changed in place, so that going back is one assignment. */
export interface State {
  variables: ReadonlyMap<string, Variable>;
  functions: ReadonlyMap<string, FunctionNode>;
  /** The running function's local names. */
  locals?: ReadonlySet<string>;
  args: readonly Value[];
  cwd?: Value;
  pushedDirectories: readonly Value[];
  /** Long names, as in `set -o`. */
  options: ReadonlySet<string>;
  /** Inside a condition, where `set -e` does not apply. */
  tested: boolean;
  /** `umask`, `ulimit` and `exec >` lines that every step must repeat. */
  setup: readonly string[];
  redirected: boolean;
  /** The zone of the dates read so far; '' is the machine's. */
  timezone?: string;
  status: Status;
  /** What the next step must follow. */
  after: readonly Draft[];
  background: readonly Background[];
  lastBackground?: Background;
}

export interface Note {
  pos: number;
  end?: number;
  message: string;
  /** It records a guess about the script's environment. */
  isAssumption?: boolean;
}

export interface Checkpoint {
  state: State;
  steps: number;
  notes: number;
  reached: number;
}

/** One execution of a statement. */
export interface Site {
  statements: readonly Statement[];
  index: number;
  pos: number;
  /** Shared by the sites of one pass over a list. */
  pass: object;
  parent?: Site;
  previous?: Site;
  checkpoint: Checkpoint;
}

/** Code that may run after the current list, innermost first. It ends at a subshell's edge. */
export interface Following {
  node: SyntaxNode | readonly Statement[];
  from?: number;
  /** Variables that vanish before this code runs. */
  hidden?: ReadonlySet<string>;
  outer?: Following;
}

/** A bash that records steps instead of running them. */
export interface Shell {
  script: Script;
  options: ImportOptions;
  state: State;
  site: Site;
  following?: Following;
  /** `failure` explores what a failed step would lead to; `quiet` admits only changes of state. */
  mode: 'record' | 'failure' | 'quiet';
  steps: Draft[];
  notes: Note[];
  /** Source that is accounted for in the batch. */
  reached: { pos: number; end: number }[];
  statementsRun: number;
}

/** `exit`, `return`, `break` or `continue`. */
export class Jump extends Error {
  constructor(
    readonly keyword: string,
    readonly site: Site,
  ) {
    super(keyword);
  }
}

/** A step needs something that cannot leave the process where it arose, so the step must start back there. */
export class Rewind extends Error {
  constructor(readonly site: Site) {
    super();
  }
}

export function update(shell: Shell, change: Partial<State>): void {
  shell.state = { ...shell.state, ...change };
}

export function checkpoint(shell: Shell): Checkpoint {
  return { state: shell.state, steps: shell.steps.length, notes: shell.notes.length, reached: shell.reached.length };
}

export function rollBack(shell: Shell, to: Checkpoint): void {
  shell.state = to.state;
  shell.steps.length = to.steps;
  shell.notes.length = to.notes;
  shell.reached.length = to.reached;
}

/** Runs `action` with some of the shell's fields replaced. */
export function within<T>(
  shell: Shell,
  change: Partial<Pick<Shell, 'following' | 'mode' | 'site'>>,
  action: () => T,
): T {
  const { following, mode, site } = shell;
  Object.assign(shell, change);
  try {
    return action();
  } finally {
    Object.assign(shell, { following, mode, site });
  }
}

/** Runs `action`, then puts back the named parts of the state. */
export function restoring<T>(shell: Shell, keys: (keyof State)[], action: () => T): T {
  const saved = Object.fromEntries(keys.map((key) => [key, shell.state[key]]));
  try {
    return action();
  } finally {
    update(shell, saved);
  }
}

/** Undefined, with the shell as it was, if only running could tell. */
export function attempt<T>(shell: Shell, action: () => T): T | undefined {
  const before = checkpoint(shell);
  try {
    return action();
  } catch (error) {
    if (!(error instanceof Unknown)) throw error;
    rollBack(shell, before);
    return undefined;
  }
}

export function note(shell: Shell, message: string): void {
  shell.notes.push({ pos: shell.site.pos, message });
}

export function assume(shell: Shell, message: string): void {
  shell.notes.push({ pos: shell.site.pos, message, isAssumption: true });
}

export function stopsOnError(state: State): boolean {
  return state.options.has('errexit') && !state.tested;
}
