import { createTask, parse, validateDetailed } from 'node-cron';
import { InputError } from '../errors.ts';
import { quoted } from '../input/suggest.ts';
import type { Schedule } from './types.ts';
import { dayMs, instantOf, offsetMs } from './wall-clock.ts';

export interface Slot {
  at: number;
  /** The local wall-clock time, as 2027-03-28T02:30. It names the slot whatever the clocks do. */
  key: string;
  date: string;
}

interface Calendar {
  /** Milliseconds from midnight, ascending. */
  times: number[];
  hasDay: (midnight: number) => boolean;
}

/** Long enough for the fifth Monday of a February. */
const horizonMs = 41 * 366 * dayMs;

export function checkCron(text: string): string {
  const cron = text.trim().split(/\s+/).join(' ');
  const isSane = cron.length <= 500 && !/\d{3}/.test(cron);
  const cause = isSane ? validateDetailed(cron).errors[0]?.message : 'a field is out of range';
  if (!cause) return cron;
  throw new InputError(
    `${quoted(text)} is not a schedule (${cause}); write minute hour day month weekday, as in 30 2 * * *`,
  );
}

/** Slots later than `afterMs` and no later than `untilMs`, oldest first. */
export function slotsBetween(schedule: Schedule, timezone: string, afterMs: number, untilMs: number): Slot[] {
  return [...slots(calendarOf(schedule.cron), timezone, afterMs, untilMs)];
}

export function nextSlot(schedule: Schedule, timezone: string, afterMs: number): Slot | undefined {
  const [first] = slots(calendarOf(schedule.cron), timezone, afterMs, afterMs + horizonMs);
  return first;
}

/** Walks wall-clock times, not instants, so that each is met exactly once however the clocks change. */
function* slots({ times, hasDay }: Calendar, timezone: string, afterMs: number, untilMs: number): Generator<Slot> {
  const firstWall = afterMs + offsetMs(timezone, afterMs);
  const lastWall = untilMs + Math.max(offsetMs(timezone, untilMs), offsetMs(timezone, untilMs - dayMs));
  for (let midnight = Math.floor(firstWall / dayMs) * dayMs; midnight <= lastWall; midnight += dayMs) {
    if (!hasDay(midnight)) continue;
    let previous = afterMs;
    for (const time of times) {
      const wall = midnight + time;
      if (wall < firstWall) continue;
      const at = instantOf(wall, timezone);
      if (at > untilMs) return;
      // Several skipped times fall on the one instant of the jump, and make one slot.
      if (at <= previous) continue;
      previous = at;
      const key = new Date(wall).toISOString().slice(0, 19).replace(/:00$/, '');
      yield { at, key, date: key.slice(0, 10) };
    }
  }
}

const calendars = new Map<string, Calendar>();

function calendarOf(cron: string): Calendar {
  const calendar = calendars.get(cron) ?? compile(cron);
  calendars.set(cron, calendar);
  return calendar;
}

function compile(cron: string): Calendar {
  const { hour, minute, second, month } = parse(cron);
  const seconds = hour.flatMap((h) => minute.flatMap((m) => second.map((s) => h * 3600 + m * 60 + s)));
  const times = [...new Set(seconds)].sort((a, b) => a - b).map((each) => each * 1000);
  // These tasks are never started: they only say which wall-clock times match.
  const matchers = alternatives(cron).map((each) => createTask(each, () => undefined, { timezone: 'UTC' }));
  const hasDay = (midnight: number): boolean => {
    const firstTime = new Date(midnight + (times[0] ?? 0));
    return month.includes(firstTime.getUTCMonth() + 1) && matchers.some((task) => task.match(firstTime));
  };
  return { times, hasDay };
}

/** Given both a day of the month and a weekday, a crontab runs on either. node-cron would want both at once. */
function alternatives(cron: string): string[] {
  const fields = cron.split(' ');
  const isRestricted = (index: number): boolean => /^[^*?]/.test(fields.at(index) ?? '');
  return isRestricted(-3) && isRestricted(-1) ? [-3, -1].map((index) => fields.with(index, '*').join(' ')) : [cron];
}
