import { fieldsOf, outline, Unknown, type Value } from './value.ts';

/** A shell pattern as the source of a regular expression. */
function patternSource(pattern: Value): string {
  return pattern
    .map((piece) => {
      if (typeof piece === 'string') return piece.replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
      if (piece.kind !== 'glob') throw new Unknown();
      if (piece.text.includes('-') && !/^\[[!^]?(a-z|A-Z|0-9|\w)+\]$/.test(piece.text)) throw new Unknown();
      return { '*': '[^]*', '?': '[^]' }[piece.text] ?? piece.text.replace('[!', '[^');
    })
    .join('');
}

/** The subject's outline, if the pattern's match cannot depend on what its fields turn out to be. */
function subjectText(subject: Value, pattern: Value): string {
  const fields = fieldsOf(subject);
  const onlyPunctuation = pattern.every((piece) =>
    typeof piece === 'string' ? /[-/_.: ]/.test(piece) : piece.kind === 'glob' && piece.text === '*',
  );
  if (fields.length && !(onlyPunctuation && fields.every((field) => field.kind === 'date'))) throw new Unknown();
  return outline(subject);
}

export function matches(subject: Value, pattern: Value): boolean {
  return new RegExp(`^${patternSource(pattern)}$`).test(subjectText(subject, pattern));
}

/** `${NAME#pattern}` and its three relatives. */
export function removeAffix(subject: Value, pattern: Value, operator: string): Value {
  const text = subjectText(subject, pattern);
  const whole = new RegExp(`^${patternSource(pattern)}$`);
  const lengths = Array.from({ length: text.length + 1 }, (_, length) => length);
  const fromStart = operator.startsWith('#');
  const length = (operator.length > 1 ? lengths.reverse() : lengths).find((each) =>
    whole.test(fromStart ? text.slice(0, each) : text.slice(text.length - each)),
  );
  return fromStart ? subject.slice(length) : subject.slice(0, subject.length - (length ?? 0));
}

/** `${NAME/pattern/replacement}` and its three relatives. */
export function replaceMatches(subject: Value, pattern: Value, replacement: Value, operator: string): Value {
  // Whether `&` stands for the match depends on the version of bash.
  if (replacement.includes('&')) throw new Unknown();
  const source = `${operator === '/#' ? '^' : ''}${patternSource(pattern)}${operator === '/%' ? '$' : ''}`;
  const found = [...subjectText(subject, pattern).matchAll(new RegExp(source, 'g'))];
  if (found[0]?.[0] === '') throw new Unknown();
  return found
    .filter((match, index) => match[0] && (operator === '//' || index === 0))
    .reduceRight((value, match) => value.toSpliced(match.index, match[0].length, ...replacement), subject);
}
