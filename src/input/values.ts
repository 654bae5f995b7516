import { InputError } from '../errors.ts';
import { didYouMean, looseSpelling, quoted } from './suggest.ts';

export interface Range {
  min?: number;
  max?: number;
}

/** One of `choices`, whatever its letter case and separators. `what` names the setting in the message. */
export function parseChoice<Choice extends string>(value: string, choices: readonly Choice[], what: string): Choice {
  const choice = choices.find((each) => looseSpelling(each) === looseSpelling(value));
  if (choice !== undefined) return choice;
  const hint = didYouMean(value, choices);
  throw new InputError(
    `unknown ${what} ${quoted(value)}; ${hint ? `${hint} Use` : 'use'} one of ${choices.join(', ')}`,
  );
}

export function parseBoolean(text: string): boolean {
  if (/^(true|yes|on|y|1)$/i.test(text.trim())) return true;
  if (/^(false|no|off|n|0)$/i.test(text.trim())) return false;
  throw new InputError(`${quoted(text)} is neither true nor false; write one of those`);
}

export function parseInteger(text: string, range: Range = {}): number {
  const digits = /^([-+]?(?:\d+|[1-9]\d{0,2}(?:[,_ ]\d{3})+))(?:\.00?)?$/.exec(text.trim())?.[1];
  const value = Number(digits?.replace(/[,_ ]/g, ''));
  if (!Number.isSafeInteger(value)) throw new InputError(`${quoted(text)} is not a whole number; write one such as 4`);
  return within(value, range);
}

/** Takes a decimal comma too, except where it could be a thousands separator. */
export function parseNumber(text: string, range: Range = {}): number {
  const typed = text.trim();
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(typed)) {
    throw new InputError(`${quoted(text)} is ambiguous; write ${typed.replace(',', '')} or ${typed.replace(',', '.')}`);
  }
  const value = /^[-+]?(\d+([.,]\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(typed) ? Number(typed.replace(',', '.')) : NaN;
  if (!Number.isFinite(value)) throw new InputError(`${quoted(text)} is not a number; write one such as 1.5`);
  return within(value, range);
}

function within(value: number, { min = -Infinity, max = Infinity }: Range): number {
  if (value < min) throw new InputError(`${value} is too small; use at least ${min}`);
  if (value > max) throw new InputError(`${value} is too large; use at most ${max}`);
  return value;
}

const secondsPerUnit: [RegExp, number][] = [
  [/^(ms|msecs?|millis|milliseconds?)$/, 0.001],
  [/^(s|secs?|seconds?)$/, 1],
  [/^(m|mins?|minutes?)$/, 60],
  [/^(h|hrs?|hours?)$/, 3600],
  [/^(d|days?)$/, 86_400],
  [/^(w|weeks?)$/, 7 * 86_400],
  [/^(y|years?)$/, 365 * 86_400],
];

/** Seconds, from `500ms`, `90s`, `1h30m` or `7 days`. A bare number is seconds. */
export function parseDuration(text: string): number {
  const typed = text.trim().toLowerCase();
  if (/^\d[\d.,]*(e[-+]?\d+)?$/.test(typed)) return parseNumber(typed);
  const parts = [...typed.matchAll(/(\d[\d.,]*)\s*([a-z]+)\s*/gy)];
  const seconds = parts.reduce(
    (sum, [, amount = '', unit = '']) =>
      sum + parseNumber(amount) * (secondsPerUnit.find(([names]) => names.test(unit))?.[1] ?? NaN),
    0,
  );
  if (typed && parts.map(([part]) => part).join('') === typed && Number.isFinite(seconds)) return seconds;
  throw new InputError(`${quoted(text)} is not a length of time; write one such as 90s, 10m, 1h30m or 7d`);
}

/** Bytes. `GB` counts in thousands; `GiB`, and a bare `G` as Hadoop prints it, count in 1024s. */
export function parseSize(text: string): number {
  if (/^\d{1,3}((\s\d{3})+|(\.\d{3}){2,})$/.test(text.trim())) return Number(text.replace(/\D/g, ''));
  const [, amount, prefix, suffix] =
    /^(\d[\d.,]*(?:e\+?\d+)?)\s*(?:([kmgtp])(ib?|b)?|b|bytes?)?$/.exec(text.trim().toLowerCase()) ?? [];
  if (!amount) throw new InputError(`${quoted(text)} is not a size; write one such as 500MB, 10GB or 1.5TiB`);
  const power = prefix ? 'kmgtp'.indexOf(prefix) + 1 : 0;
  const count = !prefix && /^\d{1,3}(,\d{3})+$/.test(amount) ? parseInteger(amount) : parseNumber(amount);
  return Math.round(count * (suffix === 'b' ? 1000 : 1024) ** power);
}
