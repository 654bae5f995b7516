import { DateTime, IANAZone } from 'luxon';
import { InputError } from '../errors.ts';
import { didYouMean, quoted } from '../input/suggest.ts';

export const isoDay = 'yyyy-MM-dd';
export const english = { locale: 'en-US' };

const yearFirst = ['yyyy M d', 'yyyyMMdd', 'yyyy MMM d'];
const monthNamed = ['d MMM yyyy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy', 'dMMMyyyy'];
const yearLast = ['d M yyyy', 'M d yyyy'];

/** YYYY-MM-DD, from any spelling that can mean only one day. */
export function parseDate(text: string): string {
  const spaced = text
    .trim()
    .replace(/(?<=\d)(st|nd|rd|th)\b/i, '')
    .replace(/[-/.,\s]+/g, ' ');
  const readings = [...yearFirst, ...monthNamed, ...yearLast]
    .map((format) => DateTime.fromFormat(spaced, format, { zone: 'utc', ...english }))
    .filter((day) => day.isValid && day.year >= 1900);
  const [date, other] = new Set(readings.map((day) => day.toFormat(isoDay)));
  if (!date) throw new InputError(`${quoted(text)} is not a date; write it as YYYY-MM-DD`);
  if (other) throw new InputError(`${quoted(text)} could be ${date} or ${other}; write it as YYYY-MM-DD`);
  return date;
}

/** HH:MM, from `06:30`, `6:30 pm` or `6am`. Undefined for anything else. */
export function readTimeOfDay(text: string): string | undefined {
  const typed = text.replace(/[\s]|(?<=[apm])\./gi, '');
  const formats = /^(0?[1-9]|1[0-2])(?!\d).*m$/i.test(typed) ? ['ha', 'h:mma', "h:mm:'00'a"] : ['H:mm', "H:mm:'00'"];
  return formats
    .map((format) => DateTime.fromFormat(typed, format, { zone: 'utc', ...english }))
    .find((time) => time.isValid)
    ?.toFormat('HH:mm');
}

export function machineTimezone(): string {
  const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return IANAZone.isValidZone(zone) ? zone : 'UTC';
}

export function parseTimezone(text: string): string {
  const name = text.trim().replaceAll(' ', '_');
  // Intl takes abbreviations, but guesses: BST is Bangladesh, and EST has no summer time.
  const isAbbreviation = /^[a-z]{2}t$/i.test(name) && !/^(gmt|cet|eet|wet)$/i.test(name);
  if (!isAbbreviation && IANAZone.isValidZone(name)) return name;
  const hint = isAbbreviation ? undefined : didYouMean(name, Intl.supportedValuesOf('timeZone'));
  const cause = `${quoted(text)} is ${isAbbreviation ? 'an ambiguous' : 'not a known'} time zone`;
  throw new InputError(`${cause}; ${hint ?? 'use a name such as Europe/Berlin or UTC'}`);
}
