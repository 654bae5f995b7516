import type { Phase } from '../planning/types.ts';
import { startUpSeconds } from '../tuning/task-model.ts';
import type { PastRun } from './past-run.ts';
import { least, mean, median, most, quantile } from './statistics.ts';

/** When one task ran, in epoch milliseconds. */
export interface Span {
  start: number;
  end: number;
  /** False when `start` is that of an earlier attempt that did not succeed. */
  isExact: boolean;
}

/** `spans` has fewer than `tasks` when the job failed or was sampled. */
interface ObservedPhase {
  tasks: number;
  spans: Span[];
}

export type TaskFacts = Pick<
  PastRun,
  | 'maps'
  | 'reduces'
  | 'firstTaskAt'
  | 'lastMapAt'
  | 'lastTaskAt'
  | 'shortestReduceSeconds'
  | 'containerGapSeconds'
  | 'grantSeconds'
>;

/** Among this many maps, the slowest few are a sick node more often than they are the job. */
const manyMaps = 50;
const stragglerQuantile = 0.98;

/** Seconds of each task. One that was already waiting at `notBefore` has its start-up and its time from then. */
function workSeconds(spans: Span[], notBefore = 0): number[] {
  const latestStart = notBefore - startUpSeconds * 1000;
  const exact = spans.filter((span) => span.isExact);
  return (exact.length > 0 ? exact : spans).map(
    // A map that is run again can end after a reducer that had no need of it.
    ({ start, end }) => Math.max(0, end - (end > notBefore ? Math.max(start, latestStart) : start)) / 1000,
  );
}

/** The slowest stays as it is, since a phase describes that one apart. */
function withoutStragglers(seconds: number[]): number[] {
  const cap = seconds.length >= manyMaps ? quantile(seconds, stragglerQuantile) : undefined;
  const slowest = seconds.indexOf(most(seconds) ?? 0);
  return seconds.map((value, index) => (index === slowest ? value : Math.min(value, cap ?? Infinity)));
}

function phaseOf(tasks: number, seconds: number[]): Phase {
  return { tasks, meanSeconds: mean(seconds) ?? 0, longestSeconds: most(seconds) };
}

/** Once as many tasks run as ever will, each further start follows an end. */
function gapsBetweenWaves({ tasks, spans }: ObservedPhase): number[] {
  if (spans.length < tasks) return [];
  const starts = Float64Array.from(spans, (span) => span.start).sort();
  const ends = Float64Array.from(spans, (span) => span.end).sort();
  let [width, ended] = [0, 0];
  for (const [index, start] of starts.entries()) {
    while (ended < index && (ends[ended] ?? Infinity) <= start) ended++;
    width = Math.max(width, index + 1 - ended);
  }
  return Array.from(starts.subarray(width), (start, index) => (start - (ends[index] ?? start)) / 1000);
}

/** Before any task of a phase has ended, only the scheduler's pace, or a full queue, spaces their starts. */
function gapsInFirstWave({ tasks, spans }: ObservedPhase): number[] {
  if (spans.length < tasks) return [];
  const firstEnd = least(spans.map((span) => span.end)) ?? 0;
  const starts = Float64Array.from(spans, (span) => span.start)
    .filter((start) => start < firstEnd)
    .sort();
  return Array.from(starts.subarray(1), (start, index) => (start - starts[index]!) / 1000);
}

/** Slow reducers stay in the mean: among them the cause is skew, which will be there tomorrow too. */
export function measurePhases(maps: ObservedPhase, reduces: ObservedPhase): TaskFacts {
  const all = [...maps.spans, ...reduces.spans];
  const lastMapAt = most(maps.spans.map((span) => span.end));
  const reduceSeconds = workSeconds(reduces.spans, lastMapAt);
  return {
    maps: phaseOf(maps.tasks, withoutStragglers(workSeconds(maps.spans))),
    reduces: phaseOf(reduces.tasks, reduceSeconds),
    firstTaskAt: least(all.map((span) => span.start)),
    lastMapAt,
    lastTaskAt: most(all.map((span) => span.end)),
    shortestReduceSeconds: least(reduceSeconds),
    containerGapSeconds: median([...gapsBetweenWaves(maps), ...gapsBetweenWaves(reduces)]),
    grantSeconds: median([...gapsInFirstWave(maps), ...gapsInFirstWave(reduces)]),
  };
}
