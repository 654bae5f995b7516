import { datedText, shellWord } from './quoting.ts';
import type { Draft, State, Variable } from './shell.ts';
import { isConcrete, type Value } from './value.ts';

/** What a step's own text uses of the script's state. */
export interface Needs {
  /** `*` is every variable. */
  names: ReadonlySet<string>;
  /** Lines of bash, such as definitions of functions. */
  definitions: string[];
  /** Set for source that bash will expand by itself. */
  options: boolean;
}

export const noNeeds: Needs = { names: new Set(), definitions: [], options: false };

type Quote = (value: Value) => string;

function assignment(name: string, { items = [], isArray, exported }: Variable, quote: Quote): string {
  if (isArray) return `${name}=(${items.map(quote).join(' ')})`;
  if (!items[0]) return exported ? `unset ${name}; export ${name}` : `unset ${name}`;
  return `${exported ? 'export ' : ''}${name}=${quote(items[0])}`;
}

function optionLine(options: ReadonlySet<string>): string[] {
  const letters: Record<string, string> = { errexit: 'e', nounset: 'u', xtrace: 'x' };
  const short = [...options].map((name) => letters[name] ?? '').join('');
  const long = [...options].filter((name) => !letters[name]).map((name) => ` -o ${name}`);
  return options.size ? [`set${short && ` -${short}`}${long.join('')}`] : [];
}

/** Gives a step the variables, directory and options that its part of the script had. */
export function surround(
  state: State,
  needs: Needs,
  writeBody: (quote: Quote) => string,
): Pick<Draft, 'prelude' | 'body' | 'env' | 'cwd'> {
  // A variable of the environment is copied first if the script has given its name another value.
  const inherited = new Set<string>();
  const copyOf = (name: string): string => (state.variables.has(name) ? `inherited_${name}` : name);
  const quote: Quote = (value) => shellWord(value, (name) => (inherited.add(name), copyOf(name)));

  const body = writeBody(quote);
  const { cwd } = state;
  const directory = cwd && !isConcrete(cwd) ? [`cd ${quote(cwd)} || exit`] : [];
  const args = state.args.length && (needs.names.has('@') || needs.names.has('*')) ? state.args : undefined;
  const argumentLine = args ? [`set -- ${args.map(quote).join(' ')}`] : [];
  const wanted = (name: string): boolean =>
    needs.names.has(name) || needs.names.has('*') || (needs.options && name === 'IFS');
  const carried = [...state.variables]
    .filter(([name, { items, exported, removed }]) => items && (exported || removed || wanted(name)))
    .map(([name, variable]) => ({ name, variable, line: assignment(name, variable, quote) }));

  const env: Record<string, string> = {};
  const assignments: string[] = [];
  for (const { name, variable, line } of carried) {
    const [value] = variable.items!;
    const fitsEnv = variable.exported && !variable.isArray && name !== 'IFS' && !inherited.has(name);
    if (fitsEnv && value && isConcrete(value)) env[name] = datedText(value);
    else if (value || wanted(name) || variable.removed) assignments.push(line);
  }
  const copies = [...inherited].filter((name) => copyOf(name) !== name).map((name) => `${copyOf(name)}=$${name}`);
  const options = new Set(state.options);
  if (state.tested) options.delete('errexit');
  const allExport = options.delete('allexport') && needs.options ? ['set -a'] : [];
  const prelude = [
    ...copies,
    ...(needs.options || inherited.size || options.has('noglob') ? optionLine(options) : []),
    ...state.setup,
    ...directory,
    ...assignments,
    ...argumentLine,
    ...allExport,
    ...needs.definitions,
  ];
  return { prelude, body, env, cwd: cwd && isConcrete(cwd) ? datedText(cwd) : undefined };
}
