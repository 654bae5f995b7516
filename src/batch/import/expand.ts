import type { Word, WordPart } from 'unbash';
import { evaluateArithmetic } from './arithmetic.ts';
import { expandParameter } from './parameters.ts';
import type { Shell } from './shell.ts';
import { substitute } from './substitutions.ts';
import { fieldsOf, joinValues, knownText, outline, Unknown, valueOf, type Value } from './value.ts';
import { itemsOf } from './variables.ts';

/** Part of an expanded word. Only `bare` text is split and globbed; several items make several words. */
export interface Chunk {
  items: readonly Value[];
  bare: boolean;
}

const mostBraceWords = 20_000;
const fixed = (value: Value): Chunk => ({ items: [value], bare: false });

function partsOf(word: Word): readonly WordPart[] {
  return word.parts ?? [{ ...word, type: 'Literal', text: word.text, value: word.value }];
}

function expandPart(shell: Shell, part: WordPart, quoted: boolean): Chunk[] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      if (part.value.includes('\0')) throw new Unknown();
      return [fixed(valueOf(part.value))];
    case 'Glob':
      if (!/^([*?]|\[[!^]?[\w.,-]+\])$/.test(part.text)) throw new Unknown();
      return [{ items: [valueOf(part.text)], bare: !quoted }];
    case 'DoubleQuoted':
      return part.parts.length ? part.parts.flatMap((inner) => expandPart(shell, inner, true)) : [fixed([])];
    case 'SimpleExpansion':
      return expandParameter(shell, { parameter: part.text.slice(1) }, quoted);
    case 'ParameterExpansion':
      return expandParameter(shell, part, quoted);
    case 'CommandExpansion':
      return [{ items: [substitute(shell, part.script)], bare: !quoted }];
    case 'ArithmeticExpansion':
      return [fixed(evaluateArithmetic(shell, part.expression))];
    default:
      throw new Unknown();
  }
}

function expandParts(shell: Shell, parts: readonly WordPart[], quoted: boolean): Chunk[] {
  const chunks = parts.flatMap((part) => expandPart(shell, part, quoted));
  const first = parts[0];
  if (quoted || first?.type !== 'Literal' || !first.text.startsWith('~')) return chunks;
  if (!first.text.startsWith('~/') && (first.text !== '~' || parts.length > 1)) throw new Unknown();
  return [fixed([...itemsOf(shell, 'HOME').flat(), ...valueOf(first.value.slice(1))]), ...chunks.slice(1)];
}

/** The word in `${NAME:-word}`, whose plain text is split like the value that it replaces. */
export function expandOperand(shell: Shell, word: Word, quoted: boolean): Chunk[] {
  const parts = partsOf(word);
  const hasText = (pattern: RegExp): boolean =>
    parts.some((part) => part.type === 'Literal' && pattern.test(part.text));
  if (hasText(/\\|^~/)) throw new Unknown();
  return parts.flatMap((part) =>
    part.type === 'Literal' ? { items: [valueOf(part.value)], bare: !quoted } : expandPart(shell, part, quoted),
  );
}

export function joinChunks(chunks: Chunk[]): Value {
  return chunks.flatMap((chunk) => joinValues(chunk.items));
}

/** Expansion as in an assignment: one string, with no splitting. */
export function expandValue(shell: Shell, word: Word): Value {
  const parts = partsOf(word);
  if (parts.some((part) => part.type === 'Literal' && part.text.includes(':~'))) throw new Unknown();
  const unbraced = parts.map((part): WordPart => {
    return part.type === 'BraceExpansion' && !/[$`'"\\]/.test(part.text) ? literal(part, part.text) : part;
  });
  return joinChunks(expandParts(shell, unbraced, false));
}

/** Expansion as in `case`: the word's unquoted wildcards are fields. */
export function expandPattern(shell: Shell, word: Word): Value {
  const chunks = partsOf(word).flatMap((part) => expandPart(shell, part, false));
  return chunks.flatMap((chunk) => (chunk.bare ? markUnquoted(joinValues(chunk.items)) : joinValues(chunk.items)));
}

function literal(at: WordPart, text: string): WordPart {
  return { type: 'Literal', pos: at.pos, end: at.end, text, value: text };
}

function braceWords(text: string): string[] {
  const range = /^\{(\d{1,9})\.\.(\d{1,9})\}$/.exec(text)?.slice(1);
  if (!range) {
    if (!/^\{[\w./=:@%+-]*(,[\w./=:@%+-]*)+\}$/.test(text)) throw new Unknown();
    return text.slice(1, -1).split(',');
  }
  const [from, to] = range.map(Number) as [number, number];
  if (Math.abs(to - from) > mostBraceWords) throw new Unknown();
  const width = range.some((end) => /^0\d/.test(end)) ? Math.max(...range.map((end) => end.length)) : 0;
  const length = Math.abs(to - from) + 1;
  return Array.from({ length }, (_, step) => String(from + step * Math.sign(to - from)).padStart(width, '0'));
}

function expandBraces(parts: readonly WordPart[]): WordPart[][] {
  return parts.reduce<WordPart[][]>(
    (words, part, index) => {
      if (part.type !== 'BraceExpansion') return words.map((word) => [...word, part]);
      const choices = braceWords(part.text);
      // `$a{b,c}` reads the variables ab and ac.
      if (parts[index - 1]?.type === 'SimpleExpansion' || words.length * choices.length > mostBraceWords) {
        throw new Unknown();
      }
      return words.flatMap((word) => choices.map((choice) => (choice ? [...word, literal(part, choice)] : word)));
    },
    [[]],
  );
}

function markUnquoted(value: Value): Value {
  return [...outline(value).matchAll(/\[[!^]?[\w.,-]+\]|[^]/g)].map(({ 0: text, index }) => {
    const piece = value[index]!;
    if (typeof piece !== 'string') return piece.kind === 'inherited' ? { ...piece, quoted: false } : piece;
    if (text === '[' && value.includes(']', index)) throw new Unknown();
    return text.length > 1 || text === '*' || text === '?' ? { kind: 'glob', text } : piece;
  });
}

export function separators(shell: Shell): string {
  const variable = shell.state.variables.get('IFS');
  return variable && variable.items?.length !== 0 ? knownText(variable.items?.[0]) : ' \t\n';
}

function splitWords(shell: Shell, chunks: Chunk[]): Value[] {
  const words: Value[] = [];
  let word: Value[number][] | undefined;
  const endWord = (): void => {
    if (word) words.push(word);
    word = undefined;
  };
  for (const { items, bare } of chunks) {
    items.forEach((item, index) => {
      if (index) endWord();
      if (!bare) return void (word = [...(word ?? []), ...item]);
      const splitAt = separators(shell);
      if (/\S/.test(splitAt)) throw new Unknown();
      for (const piece of markUnquoted(item)) {
        if (typeof piece === 'string' && splitAt.includes(piece)) endWord();
        else (word ??= []).push(piece);
      }
    });
  }
  endWord();
  // Empty quotes beside a variable of the environment keep a word that could otherwise vanish.
  const hasEmptyQuotes = chunks.some(({ items, bare }) => !bare && items.some((item) => !item.length));
  if (hasEmptyQuotes && words.flatMap(fieldsOf).some((field) => field.kind === 'inherited' && !field.quoted)) {
    throw new Unknown();
  }
  return words;
}

/** Expansion as in a command's arguments. */
export function expandWords(shell: Shell, words: readonly Word[]): Value[] {
  return words.flatMap((word) => {
    if (/^\w+=(.*:)?~/.test(word.text)) throw new Unknown();
    return expandBraces(partsOf(word)).flatMap((parts) => splitWords(shell, expandParts(shell, parts, false)));
  });
}
