import type { ParameterDefaultOperation, ParameterExpansionPart, ParameterOperation, Word } from 'unbash';
import { dateFieldWidth } from './dates.ts';
import { expandOperand, expandPattern, expandValue, joinChunks, separators, type Chunk } from './expand.ts';
import { removeAffix, replaceMatches } from './patterns.ts';
import { assume, type Shell } from './shell.ts';
import { fieldsOf, joinValues, knownText, Unknown, valueOf, wholeNumber, type Value } from './value.ts';
import { itemsOf, lookUp, setVariable } from './variables.ts';

type Parameter = Pick<ParameterExpansionPart, 'parameter'> & Partial<ParameterExpansionPart>;

export function isEmpty(value: Value): boolean {
  if (value.length && value.every((piece) => typeof piece !== 'string' && piece.kind === 'inherited')) {
    throw new Unknown();
  }
  return value.length === 0;
}

/** A number, or the name of a variable that holds one. */
function numberIn(shell: Shell, word: Word): number {
  return wholeNumber(/^[A-Za-z_]\w*$/.test(word.text) ? itemsOf(shell, word.text)[0] : expandValue(shell, word));
}

/** Cuts at character counts, which must not fall inside a field. */
function slice(value: Value, offset: number, length: number | undefined): Value {
  const starts = [0];
  for (const piece of value) {
    if (typeof piece === 'string' && piece > '\x7f') throw new Unknown();
    starts.push(starts.at(-1)! + (typeof piece === 'string' ? 1 : dateFieldWidth(piece)));
  }
  const size = starts.at(-1)!;
  const from = offset < 0 ? size + offset : Math.min(offset, size);
  const to = length === undefined ? size : length < 0 ? size + length : Math.min(from + length, size);
  if (to < from || !starts.includes(from) || !starts.includes(to)) throw new Unknown();
  return value.slice(starts.indexOf(from), starts.indexOf(to));
}

function transform(shell: Shell, value: Value, operation: ParameterOperation): Value {
  switch (operation.type) {
    case 'Remove':
      return removeAffix(value, expandPattern(shell, operation.operand), operation.operator);
    case 'Replace': {
      const replacement = expandValue(shell, operation.replacement);
      return replaceMatches(value, expandPattern(shell, operation.pattern), replacement, operation.operator);
    }
    case 'Slice':
      return slice(value, numberIn(shell, operation.offset), operation.length && numberIn(shell, operation.length));
    case 'CaseModification': {
      const text = knownText(value);
      if (operation.operand?.text || /[^ -~]/.test(text)) throw new Unknown();
      const head = operation.operator.length > 1 ? text : text.slice(0, 1);
      return valueOf(
        head[operation.operator.startsWith('^') ? 'toUpperCase' : 'toLowerCase']() + text.slice(head.length),
      );
    }
    default:
      throw new Unknown();
  }
}

/** What `${NAME:-word}` and its relatives give, or undefined where they give the parameter itself. */
function applyDefault(
  shell: Shell,
  name: string,
  items: readonly Value[] | undefined,
  { operator, operand }: ParameterDefaultOperation,
  quoted: boolean,
): Chunk[] | undefined {
  const missing = !items?.length || (operator.startsWith(':') && isEmpty(joinValues(items)));
  if (operator.endsWith('?')) {
    if (missing) throw new Unknown();
    return undefined;
  }
  if (!items) assume(shell, `$${name} is taken to be unset in the script's environment`);
  const nothing = { items: [[]], bare: !quoted };
  if (operator.endsWith('+')) return missing ? [nothing] : [nothing, ...expandOperand(shell, operand, quoted)];
  if (!missing) return undefined;
  const chunks = [nothing, ...expandOperand(shell, operand, quoted)];
  if (operator.endsWith('-')) return chunks;
  setVariable(shell, name, { items: [joinChunks(chunks)] });
  return [{ items: [joinChunks(chunks)], bare: !quoted }];
}

export function expandParameter(shell: Shell, part: Parameter, quoted: boolean): Chunk[] {
  const { parameter: name, operation, prefix } = part;
  const selector = name === '@' || name === '*' ? name : part.index?.text;
  const isList = selector === '@' || selector === '*';
  const position = part.index && !isList ? numberIn(shell, part.index) : 0;
  if (prefix === '!' || position < 0) throw new Unknown();
  const select = (all: readonly Value[]): readonly Value[] => (isList ? all : all.slice(position, position + 1));

  if (operation?.type === 'Default') {
    const all = lookUp(shell, name);
    if (operation.operator.endsWith('=') && (part.index || /^\W|^\d/.test(name))) throw new Unknown();
    const chunks = applyDefault(shell, name, all && select(all), operation, quoted);
    if (chunks) return chunks;
  }
  let items = select(itemsOf(shell, name));
  if (!isList && !items.length) {
    if (shell.state.options.has('nounset')) throw new Unknown();
    items = [[]];
  }
  if (prefix === '#') {
    if (!lookUp(shell, name) || (!isList && fieldsOf(items[0]!).length)) throw new Unknown();
    items = [valueOf(String(isList ? items.length : items[0]!.length))];
  } else if (operation?.type === 'Slice' && isList) {
    const from = numberIn(shell, operation.offset) - (name === selector ? 1 : 0);
    if (from < 0 || operation.length) throw new Unknown();
    items = items.slice(from);
  } else if (operation && operation.type !== 'Default') {
    items = items.map((item) => transform(shell, item, operation));
  }
  if (selector === '*' && quoted) items = [joinValues(items, separators(shell).slice(0, 1))];
  return [{ items, bare: !quoted }];
}
