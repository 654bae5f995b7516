import { assume, update, type Shell, type Variable } from './shell.ts';
import { Unknown, valueOf, type Value } from './value.ts';

const longestValue = 200_000;
const setByBash = /^(_|-|\$|S?RANDOM|SECONDS|LINENO|PPID|PIPESTATUS|FUNCNAME|OPTIND|EPOCH\w+|BASH(PID|_\w+)?)$/;

/** Set wherever the script runs, and so often used that leaving them to bash would leave most jobs to bash. */
const alwaysInherited = ['HOME', 'USER', 'LOGNAME', 'PATH'];

export function workingDirectory(shell: Shell): Value {
  if (shell.state.cwd) return shell.state.cwd;
  assume(shell, `the script is taken to start in ${shell.options.directory}`);
  return valueOf(shell.options.directory);
}

function specialParameter(shell: Shell, name: string): readonly Value[] | undefined {
  const { args, status, lastBackground } = shell.state;
  if (name === '0' || name === 'BASH_SOURCE') return [valueOf(shell.script.path)];
  if (name === 'PWD') return [workingDirectory(shell)];
  if (name === '?' && status.value) return [status.value];
  if (name === '!' && lastBackground) return [[{ kind: 'pid', background: lastBackground }]];
  if (name === '?' || name === '!' || setByBash.test(name)) throw new Unknown();
  if (!/^(\d+|[@*#])$/.test(name)) return undefined;
  if (!shell.state.locals && Number(name) > args.length) {
    assume(shell, `$${name} is taken to be unset; if the script is given arguments, add them after its name`);
  }
  if (name === '#') return [valueOf(String(args.length))];
  return /\d/.test(name) ? args.slice(Number(name) - 1, Number(name)) : args;
}

/** A parameter's items: none if it is unset, undefined if it comes from the script's environment. */
export function lookUp(shell: Shell, name: string): readonly Value[] | undefined {
  const special = specialParameter(shell, name);
  if (special) return special;
  const variable = shell.state.variables.get(name);
  if (variable && !variable.items) throw new Unknown();
  if (variable) return variable.items;
  const inherited = alwaysInherited.includes(name) ? shell.options.env[name] : undefined;
  if (inherited === undefined) return undefined;
  assume(shell, `$${name} is taken from the shell that ran the import; check that it suits the edge node`);
  return [valueOf(inherited)];
}

export function itemsOf(shell: Shell, name: string): readonly Value[] {
  return lookUp(shell, name) ?? [[{ kind: 'inherited', name, quoted: true }]];
}

export function isExported(shell: Shell, name: string): boolean {
  return shell.state.variables.get(name)?.exported ?? alwaysInherited.includes(name);
}

export function setVariable(shell: Shell, name: string, variable: Variable): void {
  const size = variable.items?.reduce((sum, item) => sum + item.length + 1, 0) ?? 0;
  if (size > longestValue || (variable.items && setByBash.test(name))) throw new Unknown();
  const exported = variable.exported ?? (isExported(shell, name) || shell.state.options.has('allexport'));
  update(shell, { variables: new Map(shell.state.variables).set(name, { ...variable, exported }) });
}

/** Gives the named variables the values that they had in `earlier`. */
export function restoreVariables(shell: Shell, names: Iterable<string>, earlier: ReadonlyMap<string, Variable>): void {
  const variables = new Map(shell.state.variables);
  for (const name of names) {
    const variable = earlier.get(name);
    if (variable) variables.set(name, variable);
    else variables.delete(name);
  }
  update(shell, { variables });
}
