import { update, type Shell } from './shell.ts';
import { fieldsOf, isConcrete, joinValues, outline, textIfKnown, Unknown, valueOf, type Value } from './value.ts';
import { itemsOf, setVariable, workingDirectory } from './variables.ts';

function segmentsOf(path: Value): Value[] {
  return [...outline(path).matchAll(/[^/]+/g)].map(({ 0: text, index }) => path.slice(index, index + text.length));
}

/** As `cd` resolves a path: by its text, without following links. */
export function absolutePath(shell: Shell, path: Value): Value {
  // A path that starts with a variable of the environment is all but always absolute.
  if (path[0] === fieldsOf(path)[0] && fieldsOf(path)[0]?.kind === 'inherited') return path;
  const whole = path[0] === '/' ? path : [...workingDirectory(shell), '/', ...path];
  if (!isConcrete(whole)) return whole;
  const kept: Value[] = [];
  for (const segment of segmentsOf(whole)) {
    if (textIfKnown(segment) === '..') kept.pop();
    else if (textIfKnown(segment) !== '.') kept.push(segment);
  }
  return [...valueOf('/'), ...joinValues(kept, '/')];
}

export function changeDirectory(shell: Shell, args: Value[]): void {
  const [given, ...extra] = args.filter((word) => textIfKnown(word) !== '--');
  const back = textIfKnown(given) === '-';
  if (back && !shell.state.variables.has('OLDPWD')) throw new Unknown();
  const target = given && !back ? given : itemsOf(shell, back ? 'OLDPWD' : 'HOME')[0];
  if (!target?.length || extra.length || /^[-+]/.test(outline(target))) throw new Unknown();
  if (fieldsOf(target).some((field) => field.kind === 'glob') || shell.state.variables.has('CDPATH'))
    throw new Unknown();
  const cwd = absolutePath(shell, target);
  setVariable(shell, 'OLDPWD', { items: [shell.state.cwd ?? valueOf(shell.options.directory)] });
  update(shell, { cwd });
}

export function pushDirectory(shell: Shell, args: Value[]): void {
  if (args.length !== 1) throw new Unknown();
  update(shell, { pushedDirectories: [workingDirectory(shell), ...shell.state.pushedDirectories] });
  changeDirectory(shell, args);
}

export function popDirectory(shell: Shell, args: Value[]): void {
  const [top, ...pushedDirectories] = shell.state.pushedDirectories;
  if (!top || args.length) throw new Unknown();
  update(shell, { pushedDirectories });
  changeDirectory(shell, [top]);
}
