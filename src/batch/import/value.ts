import type { Background, Site } from './shell.ts';

/** One strftime field of the run's date. `offset` is as in a placeholder: '', '-1d'. */
export interface DateField {
  kind: 'date';
  offset: string;
  code: string;
}

/** A part of a value that is not known until the batch runs. */
export type Field =
  | DateField
  /** A variable of the environment that the script starts in. */
  | { kind: 'inherited'; name: string; quoted: boolean }
  /** An unquoted wildcard. */
  | { kind: 'glob'; text: string }
  /** A reading of the clock, which cannot be taken again in another step. */
  | { kind: 'clock'; site: Site }
  | { kind: 'pid'; background: Background }
  /** Some exit status other than 0. */
  | { kind: 'failure' };

/** A shell string: single UTF-16 units and fields. */
export type Value = readonly (string | Field)[];

/** Only running the script would tell. The statement is then left to bash. */
export class Unknown extends Error {}

export function valueOf(text: string): Value {
  return text.split('');
}

export function textIfKnown(value: Value | undefined): string | undefined {
  return value?.every((piece) => typeof piece === 'string') ? value.join('') : undefined;
}

export function knownText(value: Value | undefined): string {
  const text = textIfKnown(value);
  if (text === undefined) throw new Unknown();
  return text;
}

/** The text with one stand-in unit for each field, so that its indexes are the value's. */
export function outline(value: Value, standIn = '\0'): string {
  return value.map((piece) => (typeof piece === 'string' ? piece : standIn)).join('');
}

export function fieldsOf(value: Value): Field[] {
  return value.filter((piece) => typeof piece !== 'string');
}

/** Whether a batch file can hold the value with no shell to work it out. */
export function isConcrete(value: Value): boolean {
  // A placeholder cannot follow `$` or stand between braces.
  return fieldsOf(value).every((field) => field.kind === 'date') && !/\$\0|\{\0[-/_.\0]*\}/.test(outline(value));
}

export function joinValues(values: readonly Value[], separator = ' '): Value {
  return values.flatMap((value, index) => (index ? [...valueOf(separator), ...value] : value));
}

export function wholeNumber(value: Value | undefined): number {
  const text = knownText(value).trim();
  if (!/^-?(0|[1-9]\d{0,14})$/.test(text)) throw new Unknown();
  return Number(text);
}
