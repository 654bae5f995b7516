import { Rewind } from './shell.ts';
import { outline, Unknown, type DateField, type Field, type Value } from './value.ts';

/** Doubles the braces of text that a batch file would take for a placeholder. */
export function escapePlaceholders(text: string): string {
  return text.replace(/(?<!\$)\{date(?:[-+:][^{}]*)?\}/g, '{$&}');
}

/** A concrete value as a batch file spells it. Neighbouring fields of one date share a placeholder. */
export function datedText(value: Value): string {
  let [text, literal] = ['', ''];
  for (let index = 0; index < value.length; index++) {
    const piece = value[index]!;
    if (typeof piece === 'string') {
      literal += piece;
      continue;
    }
    const { offset } = piece as DateField;
    let format = '';
    for (let next = index, separators = ''; next < value.length; next++) {
      const each = value[next] as string | DateField;
      if (typeof each === 'string' ? !'-/_.'.includes(each) : each.offset !== offset) break;
      if (typeof each === 'string') separators += each;
      else [format, separators, index] = [`${format}${separators}%${each.code}`, '', next];
    }
    text += `${escapePlaceholders(literal)}{date${offset}${format === '%Y-%m-%d' ? '' : `:${format}`}}`;
    literal = '';
  }
  return text + escapePlaceholders(literal);
}

export function needsNoQuotes(value: Value): boolean {
  return /^[\w@%+=:,./-]+$/.test(outline(value, 'x'));
}

function quoteConcrete(value: Value): string {
  if (needsNoQuotes(value)) return datedText(value);
  // An empty pair of quotes parts a placeholder from a sign that would change its meaning.
  const parts = outline(value).split(/(?<=[${])(?=\0)/);
  let start = 0;
  return parts
    .map((part) => `'${datedText(value.slice(start, (start += part.length))).replaceAll("'", "'\\''")}'`)
    .join('');
}

function fieldText(field: Field, inheritedName: (name: string) => string): string {
  if (field.kind === 'glob') return field.text;
  if (field.kind === 'clock') throw new Rewind(field.site);
  if (field.kind === 'pid') throw new Rewind(field.background.site);
  if (field.kind !== 'inherited') throw new Unknown();
  const reference = `\${${inheritedName(field.name)}}`;
  return field.quoted ? `"${reference}"` : reference;
}

/** A value as one word of bash. */
export function shellWord(value: Value, inheritedName = (name: string): string => name): string {
  if (value.length === 0) return "''";
  let [text, start] = ['', 0];
  const quoteUpTo = (end: number): string => (end > start ? quoteConcrete(value.slice(start, end)) : '');
  value.forEach((piece, index) => {
    if (typeof piece === 'string' || piece.kind === 'date') return;
    text += quoteUpTo(index) + fieldText(piece, inheritedName);
    start = index + 1;
  });
  return text + quoteUpTo(value.length);
}
