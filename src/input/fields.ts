import * as z from 'zod';
import { InputError } from '../errors.ts';
import { formatDuration } from '../report/format.ts';
import { parseBoolean, parseChoice, parseDuration, parseInteger, parseNumber, type Range } from './values.ts';
import { isMapping, listedKeys } from './yaml-values.ts';

export { parseChoice, parseDuration, parseSize } from './values.ts';

/** A value that is read from the text typed for it. */
export type Field<Value> = z.ZodType<Value, string>;

/** A zod transform whose InputError is reported at the line of the value being read. */
export function reporting<From, To>(convert: (value: From) => To): (value: From, context: z.RefinementCtx) => To {
  return (value, context) => {
    try {
      return convert(value);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.addIssue(error.message);
      return z.NEVER;
    }
  };
}

/** `jsonSchema` describes the value to editors, which see numbers and booleans where we see text. */
export function field<Value>(parse: (text: string) => Value, jsonSchema: Record<string, unknown> = {}): Field<Value> {
  return z.string().transform(reporting(parse)).meta(jsonSchema);
}

const anyScalar = { type: ['string', 'number', 'boolean'] };

/** Text as typed, which may be empty. */
export const anyText = z.string().meta(anyScalar);

export const text = z.string().regex(/\S/, 'empty; give it a value').meta(anyScalar);

export const boolean = field(parseBoolean, { type: 'boolean' });

export function integer(range: Range = {}): Field<number> {
  return field((typed) => parseInteger(typed, range), { type: 'integer', minimum: range.min, maximum: range.max });
}

export function number(range: Range = {}): Field<number> {
  return field((typed) => parseNumber(typed, range), { type: 'number', minimum: range.min, maximum: range.max });
}

/** In seconds. */
export function duration({ min = 0, max = Infinity }: Range = {}): Field<number> {
  const parse = (typed: string): number => {
    const seconds = parseDuration(typed);
    if (seconds >= min && seconds <= max) return seconds;
    const bound = seconds < min ? `least ${formatDuration(min)}` : `most ${formatDuration(max)}`;
    throw new InputError(`${typed} means ${formatDuration(seconds)}; use at ${bound}`);
  };
  return field(parse, { type: ['string', 'number'] });
}

export function choice<Choice extends string>(choices: readonly Choice[], what = 'value'): Field<Choice> {
  return field((typed) => parseChoice(typed, choices, what), { enum: choices });
}

export function oneOrList<Value>(item: Field<Value>): z.ZodType<Value[], string | string[]> {
  return z.union([item, z.array(item)]).transform((value) => (Array.isArray(value) ? value : [value]));
}

/** A mapping that keeps its listed order, even where keys look like numbers. */
export function orderedMapping<Value>(
  key: Field<string>,
  value: z.ZodType<Value>,
  most = Infinity,
): z.ZodType<Map<string, Value>> {
  const toMap = (input: unknown): unknown => {
    if (!isMapping(input)) return input;
    const names = listedKeys(input);
    if (names.length > most) throw new InputError(`over ${most} entries; split the file`);
    return new Map(names.map((name) => [name, input[name]]));
  };
  return z.preprocess(reporting(toMap), z.map(key, value));
}
