import type { Statement } from 'unbash';
import { runNode } from './compound.ts';
import { inSequence, type Effects } from './effects.ts';
import { applyErrorExit } from './failures.ts';
import { leadingWords } from './leading-words.ts';
import { checkpoint, Jump, Rewind, rollBack, update, within, type Following, type Shell } from './shell.ts';
import { sourceText } from './source-text.ts';
import { record } from './steps.ts';
import { surround } from './surroundings.ts';
import { textIfKnown, Unknown } from './value.ts';
import { isExported, setVariable } from './variables.ts';

const statusNames = ['?', 'PIPESTATUS', '_'];

/** The first statement from `from` on that reads one of `names`. It takes out of `names` those overwritten before. */
function nextReader(
  shell: Shell,
  statements: readonly Statement[],
  from: number,
  names: Set<string>,
): { index: number; names: string[] } | undefined {
  for (let index = from; index < statements.length && names.size; index++) {
    const { reads, kills } = shell.script.effectsOf(statements[index]!);
    const read = [...names].filter((each) => reads.has(each) || (reads.has('*') && !statusNames.includes(each)));
    if (read.length) return { index, names: read };
    for (const killed of kills) names.delete(killed);
  }
  return undefined;
}

/** The last statement that uses what the one at `index` writes. */
export function lastReader(shell: Shell, statements: readonly Statement[], index: number, writes: Set<string>): number {
  const names = new Set(writes);
  let last = index;
  for (let next; (next = nextReader(shell, statements, last + 1, names)); last = next.index) {
    for (const killed of shell.script.effectsOf(statements[next.index]!).kills) names.delete(killed);
  }
  return last;
}

function isReadLater(shell: Shell, names: Set<string>, following: Following | undefined): boolean {
  for (let frame = following; frame && names.size; frame = frame.outer) {
    for (const name of frame.hidden ?? []) names.delete(name);
    if ('type' in frame.node) {
      const { reads } = shell.script.effectsOf(frame.node);
      if (reads.has('*') || [...names].some((name) => reads.has(name))) return true;
    } else if (nextReader(shell, frame.node, frame.from ?? 0, names)) return true;
  }
  return false;
}

/** Follows a statement that only changes state in a known way, so that later steps can be told of the change. */
function followsQuietly(shell: Shell, statement: Statement): boolean {
  const before = checkpoint(shell);
  update(shell, { status: {} });
  try {
    if (statement.background) throw new Unknown();
    within(shell, { mode: 'quiet' }, () => runNode(shell, statement.command));
    return true;
  } catch (error) {
    if (!(error instanceof Unknown || error instanceof Jump)) throw error;
    rollBack(shell, before);
    return false;
  }
}

/** Marks what a statement writes as known only to bash. Returns what about it bears on all later commands. */
function forget(shell: Shell, { writes, exports, locals, lasting }: Effects): string | undefined {
  const variables = [...writes].filter((name) => /^\w/.test(name));
  const shared = variables.find(
    (name) => exports.has(name) || isExported(shell, name) || shell.state.options.has('allexport') || name === 'IFS',
  );
  for (const name of variables) setVariable(shell, name, { items: undefined });
  if (shell.state.locals) update(shell, { locals: new Set([...shell.state.locals, ...locals]) });
  return lasting ?? (shared && `the value of ${shared}`);
}

function describeName(name: string): string {
  const special: Record<string, string> = {
    '&': 'background jobs',
    '@': "the script's arguments",
    $: '$$ or $SECONDS',
  };
  return special[name] ?? `$${name}`;
}

interface Extent {
  last: number;
  /** Why it holds more than one statement: names that they share, or something that bears on all later ones. */
  shared: Set<string>;
  lasting?: string;
  /** What it leaves behind that only bash knows. */
  changed: Set<string>;
}

function describe({ shared, lasting }: Extent): string {
  const together = 'kept together as one shell step';
  if (lasting) return `${together}: ${lasting} bears on all that follows; replace it to get separate jobs`;
  if (shared.size) return `${together}: they share ${[...shared].map(describeName).join(', ')}`;
  return 'left to bash as a shell step';
}

/** Takes in statements until nothing that follows depends on what only this step will know. */
function findExtent(shell: Shell): Extent {
  const { statements, index: first } = shell.site;
  const extent: Extent = { last: first, shared: new Set(), changed: new Set() };
  const { changed } = extent;
  for (let index = first; index <= extent.last; index++) {
    const statement = statements[index]!;
    const effects = shell.script.effectsOf(statement);
    for (const name of effects.kills) changed.delete(name);
    const readsChanged = [...effects.reads].some((name) => changed.has(name));
    if (index === first || readsChanged || !followsQuietly(shell, statement)) {
      for (const name of effects.writes) changed.add(name);
      const lasting = forget(shell, effects);
      if (lasting && shell.following) throw new Unknown();
      if (lasting && extent.last < statements.length - 1) {
        extent.lasting = `${lasting} on line ${shell.script.lineOf(statement.pos)}`;
        extent.last = statements.length - 1;
      }
    }
    if (index < extent.last) continue;
    const reader = nextReader(shell, statements, index + 1, new Set([...changed, ...statusNames]));
    for (const name of reader?.names ?? []) extent.shared.add(name);
    extent.last = reader?.index ?? index;
  }
  return extent;
}

/** An `exit` whose status cannot be read from the source might be 0, which must still hold back the later steps. */
const exitGuard = { start: "trap '[ $? -ne 0 ] || exit 1' EXIT", end: 'trap - EXIT' };

function checkStart(shell: Shell, effects: Effects): void {
  const { status, background, lastBackground } = shell.state;
  if (effects.reads.has('?') && textIfKnown(status.value) !== '0') throw new Unknown();
  if (effects.reads.has('!') && lastBackground) throw new Rewind(lastBackground.site);
  if (effects.reads.has('&') && background[0]) throw new Rewind(background[0].site);
  if (shell.site.parent && (effects.keywords.has('return') || effects.keywords.has('break'))) throw new Unknown();
}

/** Records the current statement, and all that must share its process, as one step. Returns the last one's index. */
export function recordStretch(shell: Shell): number {
  const { statements, index: first, pos } = shell.site;
  const before = shell.state;
  const extent = findExtent(shell);
  const { last, changed } = extent;
  const taken = statements.slice(first, last + 1);
  const effects = inSequence(taken.map(shell.script.effectsOf));
  const after = shell.state;
  const live = new Set(changed);
  nextReader(shell, statements, last + 1, live);
  if (isReadLater(shell, live, shell.following)) throw new Unknown();

  shell.state = before;
  checkStart(shell, effects);
  const words = leadingWords(shell, taken);
  const { body, definitions } = sourceText(shell, taken, effects);
  const written = surround(before, { names: effects.reads, definitions, options: true }, () => body);
  shell.state = { ...after, timezone: after.timezone ?? shell.state.timezone };

  const isFinal = !shell.following && last === statements.length - 1;
  const guarded = effects.keywords.has('exit') && !isFinal;
  if (guarded) written.prelude.push(exitGuard.start);
  const cleanup = [...(changed.has('&') ? ['wait'] : []), ...(guarded ? [exitGuard.end] : [])];
  const { end, command, background } = taken.at(-1)!;
  record(shell, { kind: 'script', words, redirects: [], end, cleanup, ...written });
  shell.reached.push({ pos, end }, ...[...effects.calls].flatMap((name) => before.functions.get(name) ?? []));
  if (effects.reads.has('*')) shell.reached.push(...before.functions.values());
  shell.notes.push({ pos, end, message: describe(extent) });
  if (!background && (command.type === 'Command' || (command.type === 'Pipeline' && !command.prefixes.length))) {
    applyErrorExit(shell);
  }
  return last;
}
