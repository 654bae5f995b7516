import type { Assignment, Command } from 'unbash';
import { evaluateTest } from './conditions.ts';
import { changeDirectory, popDirectory, pushDirectory } from './directories.ts';
import { expandValue, expandWords } from './expand.ts';
import { shellWord } from './quoting.ts';
import { Jump, statusOf, success, update, type Shell, type Status, type Variable } from './shell.ts';
import { fieldsOf, knownText, textIfKnown, Unknown, valueOf, wholeNumber, type Value } from './value.ts';
import { itemsOf, lookUp, setVariable } from './variables.ts';

const optionLetters: Record<string, string> = { e: 'errexit', u: 'nounset', x: 'xtrace', f: 'noglob', a: 'allexport' };
Object.assign(optionLetters, { E: 'errtrace', v: 'verbose', C: 'noclobber' });

export function assignedVariable(shell: Shell, { name, value, append, index }: Assignment): Variable {
  const earlier = shell.state.variables.get(name);
  if (index || (value.type === 'Word' && earlier?.isArray)) throw new Unknown();
  if (value.type === 'Word') {
    return { items: [[...(append ? (itemsOf(shell, name)[0] ?? []) : []), ...expandValue(shell, value)]] };
  }
  const added = expandWords(shell, value.elements);
  if (value.elements.some((word) => word.text.startsWith('[')) || !added.every(isOneWord)) throw new Unknown();
  return { items: [...(append ? (lookUp(shell, name) ?? []) : []), ...added], isArray: true };
}

/** False where bash could make any number of words of it. */
export function isOneWord(value: Value): boolean {
  return fieldsOf(value).every((field) => field.kind !== 'glob' && (field.kind !== 'inherited' || field.quoted));
}

/** `export`, `local`, `declare`, `typeset` and `readonly`. */
export function declare(shell: Shell, builtin: string, node: Command): void {
  const flags = node.args.filter((word) => word.type === 'Word' && word.text.startsWith('-'));
  const letters = flags.map((flag) => flag.text.slice(1)).join('');
  const { locals } = shell.state;
  if (/[^arx]/.test(letters) || (builtin === 'local' && !locals)) throw new Unknown();
  const isLocal = locals && builtin !== 'export' && builtin !== 'readonly';
  // All values are expanded before any is assigned.
  const declared = node.args.slice(flags.length).map((argument): [string, Variable] => {
    if (argument.type === 'Assignment') return [argument.name, assignedVariable(shell, argument)];
    const name = argument.text;
    if (!/^[A-Za-z_]\w*$/.test(name)) throw new Unknown();
    if (isLocal && !locals.has(name)) return [name, { items: [] }];
    return [name, { ...shell.state.variables.get(name), items: lookUp(shell, name) ?? itemsOf(shell, name) }];
  });
  const exported = builtin === 'export' || letters.includes('x');
  for (const [name, variable] of declared) setVariable(shell, name, exported ? { ...variable, exported } : variable);
  if (isLocal) update(shell, { locals: new Set([...locals, ...declared.map(([name]) => name)]) });
}

function set(shell: Shell, args: Value[]): void {
  if (args.length === 0) throw new Unknown();
  const options = new Set(shell.state.options);
  for (let index = 0; index < args.length; index++) {
    const [sign, ...letters] = knownText(args[index]);
    if (sign === '-' && letters.join() === '-' && args.every(isOneWord)) {
      update(shell, { args: args.slice(index + 1) });
      break;
    }
    if ((sign !== '-' && sign !== '+') || !letters.length) throw new Unknown();
    for (const letter of letters) {
      const name = letter === 'o' ? knownText(args[++index]) : (optionLetters[letter] ?? '');
      if (name !== 'pipefail' && !Object.values(optionLetters).includes(name)) throw new Unknown();
      options[sign === '-' ? 'add' : 'delete'](name);
    }
  }
  update(shell, { options });
}

function shift(shell: Shell, [count]: Value[]): Status {
  const places = count ? wholeNumber(count) : 1;
  const possible = places >= 0 && places <= shell.state.args.length;
  if (possible) update(shell, { args: shell.state.args.slice(places) });
  return statusOf(possible);
}

function unset(shell: Shell, args: Value[]): void {
  for (const name of args.map(knownText)) {
    if (!/^[A-Za-z_]\w*$/.test(name) || shell.state.functions.has(name)) throw new Unknown();
    const earlier = shell.state.variables.get(name);
    setVariable(shell, name, { items: [], exported: false, removed: !earlier || name === 'PATH' });
  }
}

function wait(shell: Shell, args: Value[]): Status {
  if (shell.mode === 'quiet') throw new Unknown();
  const { after, background } = shell.state;
  const named = args.map(([field, extra]) => {
    if (extra || typeof field !== 'object' || field.kind !== 'pid') throw new Unknown();
    if (!background.includes(field.background)) throw new Unknown();
    return field.background;
  });
  const awaited = args.length ? named : background;
  update(shell, {
    after: [...new Set([...after, ...awaited.flatMap((job) => job.lastSteps)])],
    background: background.filter((job) => !awaited.includes(job)),
  });
  return named.at(-1)?.status ?? success;
}

function jump(keyword: string): (shell: Shell, args: Value[]) => never {
  return (shell, [given]) => {
    const takesStatus = keyword === 'exit' || keyword === 'return';
    if (given && !takesStatus) throw new Unknown();
    if (keyword === 'return' && !shell.state.locals) throw new Unknown();
    if (!takesStatus) update(shell, { status: success });
    if (given) {
      const failed = given.length === 1 && fieldsOf(given)[0]?.kind === 'failure';
      update(shell, { status: { value: failed ? given : valueOf(String(wholeNumber(given) & 255)) } });
    }
    throw new Jump(keyword, shell.site);
  };
}

/** A setting of the process, which each later step makes again. */
function repeated(name: string): (shell: Shell, args: Value[]) => void {
  return (shell, args) => {
    if (!/^\w/.test(knownText(args.at(-1)))) throw new Unknown();
    const line = [name, ...args.map((word) => shellWord(valueOf(knownText(word))))].join(' ');
    update(shell, { setup: [...shell.state.setup, line] });
  };
}

/** The builtins that need no step. Those that return nothing succeed. */
export const builtins = new Map<string, (shell: Shell, args: Value[]) => Status | void>(
  Object.entries({
    ':': () => success,
    true: () => success,
    false: () => statusOf(false),
    test: (_: Shell, args: Value[]) => statusOf(evaluateTest(args)),
    '[': (_: Shell, args: Value[]) => {
      if (textIfKnown(args.at(-1)) !== ']') throw new Unknown();
      return statusOf(evaluateTest(args.slice(0, -1)));
    },
    cd: changeDirectory,
    pushd: pushDirectory,
    popd: popDirectory,
    ...{ set, shift, unset, wait },
    ...Object.fromEntries(['umask', 'ulimit'].map((name) => [name, repeated(name)])),
    ...Object.fromEntries(['exit', 'return', 'break', 'continue'].map((name) => [name, jump(name)])),
  }),
);
