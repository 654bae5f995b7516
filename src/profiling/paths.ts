const year = '(?:19|20)\\d\\d';
const month = '(?:0[1-9]|1[0-2])';
const day = '(?:0[1-9]|[12]\\d|3[01])';
const looseMonth = '(?:1[0-2]|0?[1-9])';
const looseDay = '(?:[12]\\d|3[01]|0?[1-9])';
const monthName = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}';
const gap = '[-_./]';
const hour = '(?:[01]\\d|2[0-3])';
const minutes = '(?:(?:[-_:./]|%3A)?[0-5]\\d){1,2}(?:[.,]?\\d{3,9})?(?:Z|\\+\\d\\d:?\\d\\d)?';

// A bare two-digit number after a date is more often a shard than an hour, and hourly parts are separate jobs anyway.
const timeOfDay = `(?:[-_T /]?${hour}${minutes}|T?${hour})?`;

const dates = [
  `(?:year|yr|y|yyyy)=${year}/(?:month|mon|mo|m|mm)=${looseMonth}(?:/(?:day|dy|d|dd)=${looseDay})?`,
  `${year}${gap}(?:${looseMonth}|${monthName})${gap}${looseDay}${timeOfDay}`,
  `${year}${gap}?${month}${gap}?${day}${timeOfDay}`,
  `${looseDay}${gap}${looseDay}${gap}${year}${timeOfDay}`,
  `${looseDay}${gap}?${monthName}${gap}?(?:${year}|\\d\\d)`,
  `${monthName}${gap}?${looseDay}${gap}?${year}`,
  `${year}${monthName}${day}`,
  `(?:${day}${month}|${month}${day})${year}`,
  `${year}${gap}?(?:${month}|W[0-5]\\d)`,
  `[23]\\d${gap}?${month}${gap}?${day}`,
  '[12]\\d{9}(?:\\d{3}){0,3}',
];

const runIds = [
  '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}',
  '(?:job|application)_\\d{10,}_\\d+',
  '\\d{7}-\\d{15}-oozie-\\w+-[WCB]',
  '(?=\\d{0,63}[a-f])(?=[a-f]{0,63}\\d)[0-9a-f]{16,64}',
];

const datePattern = new RegExp(`(?<!\\d)(?:${dates.join('|')})(?!\\d)`, 'gi');
const runIdPattern = new RegExp(`(?<![0-9a-z])(?:${runIds.join('|')})(?![0-9a-z])`, 'gi');
const countedRunPattern = /(?<![a-z])((?:run|attempt|pid|te?mp|streamjob)(?:[-_]?id)?[-_=.]?)(?:\d+|\{date\})/gi;

/** The text with whatever changes from night to night replaced by `{date}` or `{id}`. */
export function withoutDates(text: string): string {
  return text.replace(runIdPattern, '{id}').replace(datePattern, '{date}').replace(countedRunPattern, '$1{id}');
}

/** The path without its scheme, authority or idle slashes. Its dates stay. */
export function barePath(path: string): string {
  return path
    .replace(/^[a-z][a-z0-9+.-]*:(?:\/\/[^/]*|(?=\/))/i, '/')
    .replace(/\/(?:\.?\/)+/g, '/')
    .replace(/^\.\/|(?<=.)\/$/g, '');
}

/** One spelling for a path on every night. Other numbers stay, so /dw/table1 and /dw/table2 differ. */
export function normalisePath(path: string): string {
  return withoutDates(barePath(path));
}

/** Hadoop puts the home directory before a relative path. */
export function fromHome(path: string): string {
  return path.replace(/^\/user\/[^/]+\//, '');
}

export function isWithin(path: string, directory: string): boolean {
  return path === directory || path.startsWith(`${directory}/`);
}
