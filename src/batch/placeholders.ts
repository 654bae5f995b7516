import { DateTime } from 'luxon';
import { InputError } from '../errors.ts';
import { quoted } from '../input/suggest.ts';
import { english } from './dates.ts';

const escaped = /\{(\{date(?:[-+:][^{}]*)?\})\}/;
/** Also catches near misses, such as a missing brace, so that they are refused and not passed on. */
const placeholder = /(?<!\$)\{date(?:\}|(?::| *[-+] *\d|[-+])[^{}]*\}?)/;
const eitherOne = new RegExp(`${escaped.source}|${placeholder.source}`, 'g');
const wellFormed = /^\{date((?:[-+]\d{1,4}[dwmyDWMY])*)(?::(.*%.*))?\}$/;

const offsetUnits: Record<string, string> = { d: 'days', w: 'weeks', m: 'months', y: 'years' };

const luxonTokens: Record<string, string> = {
  ...{ Y: 'yyyy', y: 'yy', m: 'MM', d: 'dd', j: 'ooo', q: 'q', b: 'MMM', B: 'MMMM', a: 'ccc', A: 'cccc', u: 'c' },
  ...{ G: 'kkkk', V: 'WW', F: 'yyyy-MM-dd', D: 'MM/dd/yy', H: 'HH', M: 'mm', S: 'ss', T: 'HH:mm:ss', s: 'X' },
};

/** Returns a function that fills `{date}`, `{date-1d}` and `{date-1d:%Y/%m/%d}` in a text. `{{date}}` gives `{date}`. */
export function dateFiller(date: string, timezone: string): (text: string) => string {
  const day = DateTime.fromISO(date, { zone: timezone, ...english });
  const filled = new Map<string, string>();
  return (text) =>
    text.replace(eitherOne, (found, literal?: string) => {
      const value = literal ?? filled.get(found) ?? fill(found, day);
      filled.set(found, value);
      return value;
    });
}

const fillAnyDate = dateFiller('2000-01-01', 'utc');

/** Returns the text unchanged, or refuses a placeholder that could not be filled. */
export function checkPlaceholders(text: string): string {
  fillAnyDate(text);
  return text;
}

function fill(found: string, from: DateTime): string {
  const [, offsets, format = '%F'] = (found.length <= 200 && wellFormed.exec(found)) || [];
  if (offsets === undefined) {
    const fix = 'write {date}, {date-1d} or {date-1d:%Y/%m/%d}, with offsets in d, w, m or y';
    throw new InputError(`${quoted(found)} is not a date placeholder; ${fix}, or double the braces to keep it as text`);
  }
  let day = from;
  for (const [, amount, unit = ''] of offsets.toLowerCase().matchAll(/([-+]\d+)(\w)/g)) {
    day = day.plus({ [offsetUnits[unit] ?? 'days']: Number(amount) });
  }
  return format.replace(/%(-?)(.?)/g, (typed, unpadded: string, code: string) => {
    const value = strftime(day, code);
    if (value !== undefined) return unpadded ? value.replace(/^[0 ]+(?=\d)/, '') : value;
    const known = [...Object.keys(luxonTokens), 'e', 'w'].map((each) => `%${each}`).join(' ');
    throw new InputError(`unknown date code ${quoted(typed)} in ${found}; use ${known}`);
  });
}

function strftime(day: DateTime, code: string): string | undefined {
  if (code === '%') return '%';
  if (code === 'e') return String(day.day).padStart(2);
  if (code === 'w') return String(day.weekday % 7);
  const token = luxonTokens[code];
  return token && day.toFormat(token);
}
