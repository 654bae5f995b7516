import { parseTimezone } from '../dates.ts';
import { checkPlaceholders } from '../placeholders.ts';
import { note, update, type Shell } from './shell.ts';
import { fieldsOf, knownText, outline, Unknown, valueOf, type DateField, type Field, type Value } from './value.ts';
import { isExported, lookUp } from './variables.ts';

const fixedWidths: Record<string, number> = { Y: 4, G: 4, j: 3, b: 3, a: 3, y: 2, m: 2, d: 2, V: 2, u: 1, w: 1, q: 1 };
const dayCode = /^(-?[YGjymdV]|[bauwqBA])$/;
const clockCode = /^-?[HMSTsNRrIpZzcXkl]$/;
const units: Record<string, [unit: string, count: number]> = {
  day: ['d', 1],
  week: ['d', 7],
  fortnight: ['d', 14],
  month: ['m', 1],
  year: ['y', 1],
};

export function dateFieldWidth(field: Field): number {
  const width = field.kind === 'date' ? fixedWidths[field.code] : undefined;
  if (!width) throw new Unknown();
  return width;
}

function formatted(format: string, offset: string): Value {
  const spelledOut = format.replace(/%./g, (code) => ({ '%F': '%Y-%m-%d', '%D': '%m/%d/%y' })[code] ?? code);
  return [...spelledOut.matchAll(/%(-?.?)|[^]/g)].map(([text, code]) => {
    if (code === undefined || code === '%') return text[0]!;
    if (!dayCode.test(code)) throw new Unknown();
    return { kind: 'date', offset, code };
  });
}

/** An argument from the command line, in which placeholders stand for the run's date. */
export function readDatedText(text: string): Value {
  return checkPlaceholders(text)
    .split(/(\{date[^{}]*\})/)
    .flatMap((part) => {
      const [whole, offset = '', format = '%F'] = /^\{date([-+\w]*)(?::(.*))?\}$/.exec(part) ?? [];
      return whole ? formatted(format, offset.toLowerCase()) : valueOf(part);
    });
}

/** Sums the likes of `yesterday`, `-1 day` and `2 weeks ago`. */
function relativeOffset(phrase: string): Record<string, number> {
  const total: Record<string, number> = { y: 0, m: 0, d: 0 };
  const term =
    /(today|now|yesterday|tomorrow)\b|([-+]? ?\d{1,4}|last|next)? ?(day|week|fortnight|month|year)s?\b( ago)?/g;
  const rest = phrase.replace(term, (_, named?: string, amount = '1', unitName = 'day', ago?: string) => {
    const [unit, size] = units[unitName as string]!;
    const words: Record<string, number> = { today: 0, now: 0, yesterday: -1, tomorrow: 1, last: -1, next: 1 };
    const count = words[named ?? (amount as string)] ?? Number((amount as string).replace(' ', ''));
    total[unit]! += count * size * (ago ? -1 : 1);
    return '';
  });
  if (rest.trim()) throw new Unknown();
  return total;
}

/** The offset that `date -d` asks for, from today or from a date that the script worked out earlier. */
function offsetOf(shell: Shell, phrase: Value): string {
  const text = outline(phrase).toLowerCase().replace(/\s+/g, ' ').trim();
  const fields = fieldsOf(phrase) as DateField[];
  const base = /^\0([-/]?)\0\1\0(?= |$)/.exec(text)?.[0] ?? '';
  const from = fields[0]?.offset ?? '';
  const isWholeDate = fields.map((field) => field.offset === from && field.code).join() === 'Y,m,d';
  if (fields.length && !(base && isWholeDate)) throw new Unknown();
  const { y, m, d } = relativeOffset(text.slice(base.length)) as { y: number; m: number; d: number };
  if (y || m) {
    note(shell, 'a step of a month or year stops at the end of a shorter month, where date(1) runs over into the next');
  }
  const [, kept = '', days = '0'] = y || m ? ['', from] : /^(.*?)(?:([-+]\d+)d)?$/.exec(from)!;
  const steps = Object.entries({ m: y * 12 + m, d: d + Number(days) }).filter(([, count]) => count);
  if (steps.some(([, count]) => Math.abs(count) > 9999)) throw new Unknown();
  return kept + steps.map(([unit, count]) => `${count > 0 ? '+' : ''}${count}${unit}`).join('');
}

/** A batch has one zone, so the first date that is read settles it. */
function adoptTimezone(shell: Shell, utc: boolean): void {
  const typed = utc ? 'UTC' : isExported(shell, 'TZ') ? knownText(lookUp(shell, 'TZ')?.[0]) : '';
  let timezone: string;
  try {
    timezone = typed && parseTimezone(typed);
  } catch {
    throw new Unknown();
  }
  if ((shell.state.timezone ?? timezone) !== timezone) throw new Unknown();
  update(shell, { timezone });
}

/** The output of GNU `date` with these arguments. */
export function evaluateDate(shell: Shell, args: Value[]): Value {
  let [format, utc] = ['%c', false];
  let phrase: Value = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index]!;
    const text = outline(word);
    const attached = /^(-d|--date=)(?=.)/.exec(text)?.[0];
    if (text.startsWith('+')) format = knownText(word).slice(1);
    else if (/^(-u|--utc|--universal)$/.test(text)) utc = true;
    else if (/^(-I|-Idate|--iso-8601(=date)?|--rfc-3339=date)$/.test(text)) format = '%F';
    else if (attached) phrase = word.slice(attached.length);
    else if (/^(-d|--date)$/.test(text) && index + 1 < args.length) phrase = args[++index]!;
    else throw new Unknown();
  }
  if ([...format.matchAll(/%(-?.)/g)].some(([, code]) => clockCode.test(code!))) {
    if (shell.mode === 'quiet') throw new Unknown();
    return [{ kind: 'clock', site: shell.site }];
  }
  adoptTimezone(shell, utc);
  return formatted(format, offsetOf(shell, phrase));
}
