import { type Observation, startUpSeconds } from './task-model.ts';
import type { ObservedRun } from './types.ts';

const changedRatio = 2;
/** Smaller figures than these are mostly overhead, and double for no reason. */
const telling = { seconds: 10, shuffleBytes: 1024 ** 2 };

/** Zero or unknown sizes scale nothing. */
export function sizeRatio(to: number | undefined, from: number | undefined): number {
  return to && from ? to / from : 1;
}

/** A task's time with `ratio` times the data. Starting a JVM takes as long as before. */
export function secondsWithMoreData(seconds: number, ratio: number): number {
  return seconds + Math.max(0, seconds - startUpSeconds) * (ratio - 1);
}

/** Whether a run's task times say anything about reducers in containers. */
export function isTimed(run: ObservedRun): boolean {
  return run.succeeded && !run.uberized && run.reduces.tasks > 0 && run.reduces.meanSeconds > 0;
}

/** Task times only: an ordinary run's wall time mostly shows what else was on the cluster. */
export function observe(run: ObservedRun, inputBytes?: number): Observation {
  const ratio = sizeRatio(inputBytes, run.inputBytes);
  const scaled = (seconds: number): number => secondsWithMoreData(seconds, ratio);
  const { tasks, meanSeconds, longestSeconds = meanSeconds } = run.reduces;
  return {
    tasks,
    meanSeconds: scaled(meanSeconds),
    longestSeconds: scaled(longestSeconds),
    shortestSeconds: scaled(run.shortestReduceSeconds ?? meanSeconds),
  };
}

function farApart(left: number, right: number, floor: number): boolean {
  return Math.max(left, right) > Math.max(floor, changedRatio * Math.min(left, right));
}

/** Whether, for their input, two runs shuffled or worked so differently that the job itself must have changed. */
export function behavesDifferently(run: ObservedRun, other: ObservedRun): boolean {
  const ratio = sizeRatio(run.inputBytes, other.inputBytes);
  // Combiners make work grow more slowly than input, so a figure must be off both with and without scaling.
  const changed = (now: number, then: number, floor: number): boolean =>
    farApart(now, then, floor) && farApart(now, then * ratio, floor) && now > then === now > then * ratio;
  const shuffled = run.shuffleBytes !== undefined && other.shuffleBytes !== undefined;
  if (shuffled && changed(run.shuffleBytes ?? 0, other.shuffleBytes ?? 0, telling.shuffleBytes)) return true;
  if (run.reduces.tasks !== other.reduces.tasks) return false;
  return changed(run.reduces.meanSeconds, other.reduces.meanSeconds, telling.seconds);
}

/** The timed runs since the job last changed, newest first. A night with no records teaches nothing. */
export function currentRuns(runs: ObservedRun[]): ObservedRun[] {
  const timed = runs.filter((run) => isTimed(run) && run.reduceInputGroups !== 0);
  const [newest] = timed;
  const change = newest ? timed.findIndex((run) => behavesDifferently(newest, run)) : -1;
  return change < 0 ? timed : timed.slice(0, change);
}

/** The most keys that the reducers have been given; a reducer beyond that would get none. */
export function keyCount(runs: ObservedRun[]): number {
  return Math.max(0, ...runs.map((run) => run.reduceInputGroups ?? 0)) || Infinity;
}
