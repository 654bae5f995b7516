const formats = new Map<string, Intl.DateTimeFormat>();

/** 2025-03-14 02:10:05, which is how Swedish writes it. */
export function formatMoment(at: number, timeZone: string): string {
  const format =
    formats.get(timeZone) ?? new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  formats.set(timeZone, format);
  return format.format(at);
}

/** 02:10:05. */
export function formatClock(at: number, timeZone: string): string {
  return formatMoment(at, timeZone).slice(11);
}
