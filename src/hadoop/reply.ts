import * as z from 'zod';

// Each Hadoop release serialises with a different library, so these readers accept every spelling seen.

const isBlank = (value: unknown): boolean =>
  value === undefined || value === null || value === '' || (typeof value === 'object' && !Object.keys(value).length);

/** Text, which Jettison unquotes when it looks like a number. */
export const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
export const optionalText = text.catch('');

export const number = z.union([z.number(), z.string().min(1).transform(Number).pipe(z.number())]);

/** Hadoop writes a negative for an amount that it does not know. */
export const amount = number.pipe(z.number().min(0)).optional().catch(undefined);

/** Epoch milliseconds. Hadoop writes 0 or -1 for a time that has not come, or that it hides. */
export const time = amount.transform((value) => value || undefined);

export const flag = optionalText.transform((value) => value === 'true');

/** Missing, null, "" and {} are all empty, and a lone element stands for a list of one. */
export function list<T>(element: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess((value) => (isBlank(value) ? [] : [value].flat()), z.array(element));
}

/** The content of `{key: ...}`. An object with other keys only is some other server's reply, and is refused. */
export function under<T>(key: string, content: z.ZodType<T>): z.ZodType<T> {
  return z.preprocess((value, context) => {
    if (isBlank(value)) return undefined;
    if (typeof value === 'object' && key in (value as object)) return (value as Record<string, unknown>)[key];
    context.addIssue(`no "${key}"`);
  }, content);
}

/** The elements of a reply such as `{"apps": {"app": [...]}}`. */
export function listReply<T>(outer: string, inner: string, element: z.ZodType<T>): z.ZodType<T[]> {
  return under(outer, under(inner, list(element)));
}

export function splitList(items: string): string[] {
  return items
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}
