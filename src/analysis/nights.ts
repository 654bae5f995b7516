import { dayMs } from '../batch/wall-clock.ts';
import { groupBy } from '../collections.ts';
import type { PastRun } from '../profiling/past-run.ts';
import { least, most, sum } from '../profiling/statistics.ts';

/** Jobs that ran as one batch, in the order of their submission. */
export interface Night<Run extends PastRun = PastRun> {
  runs: Run[];
  startedAt: number;
  finishedAt: number;
}

/** A stretch with less than this share of the work of another that day is someone's daytime query. */
const leastWorkShare = 0.1;

export function taskSeconds({ maps, reduces }: PastRun): number {
  return maps.tasks * maps.meanSeconds + reduces.tasks * reduces.meanSeconds;
}

function nightOf<Run extends PastRun>(runs: Run[]): Night<Run> {
  const startedAt = least(runs.map((run) => run.submittedAt)) ?? 0;
  return { runs, startedAt, finishedAt: most(runs.map((run) => run.finishedAt)) ?? 0 };
}

function splitWhereIdle<Run extends PastRun>(runs: Run[], gapMs: number): Run[][] {
  const stretches: Run[][] = [];
  let busyUntil = -Infinity;
  for (const run of runs) {
    if (run.submittedAt - busyUntil > gapMs) stretches.push([]);
    stretches.at(-1)?.push(run);
    busyUntil = Math.max(busyUntil, run.finishedAt);
  }
  return stretches;
}

/** A cluster that never rests is cut at the time of day that is farthest from any submission. */
function splitIntoDays<Run extends PastRun>(runs: Run[]): Run[][] {
  const { startedAt, finishedAt } = nightOf(runs);
  if (finishedAt - startedAt <= dayMs) return [runs];
  const times = runs.map((run) => run.submittedAt % dayMs).sort((a, b) => a - b);
  const lulls = times.map((from, index) => ({ from, length: (times[index + 1] ?? (times[0] ?? 0) + dayMs) - from }));
  const longest = lulls.reduce((best, lull) => (lull.length > best.length ? lull : best));
  const cut = longest.from + longest.length / 2;
  return [...groupBy(runs, (run) => Math.floor((run.submittedAt - cut) / dayMs)).values()];
}

/** Oldest first. A night ends when none of the user's jobs has run for `gapMs`. */
export function groupIntoNights<Run extends PastRun>(runs: Run[], gapMs: number): Night<Run>[] {
  const inOrder = runs.toSorted((a, b) => a.submittedAt - b.submittedAt);
  const stretches = splitWhereIdle(inOrder, gapMs)
    .flatMap(splitIntoDays)
    .map((members) => ({ night: nightOf(members), work: sum(members.map(taskSeconds)) }));
  const isMinor = ({ night, work }: (typeof stretches)[number]): boolean =>
    stretches.some(
      (other) => Math.abs(other.night.startedAt - night.startedAt) < dayMs * 0.75 && work < other.work * leastWorkShare,
    );
  return stretches.filter((stretch) => !isMinor(stretch)).map(({ night }) => night);
}
