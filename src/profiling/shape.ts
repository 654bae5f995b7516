import type { JobShape, Phase } from '../planning/types.ts';
import { secondsWithMoreData, sizeRatio } from '../tuning/evidence.ts';
import { startUpSeconds } from '../tuning/task-model.ts';
import type { PastRun } from './past-run.ts';
import { median, most, secondsBetween, sum } from './statistics.ts';

/** A week: one odd night does not count, and a lasting change shows within four. */
export const recentAttempts = 7;
const splitBytes = 128 * 1024 ** 2;

/** For a job never seen, among others never seen. */
const statedShape: JobShape = { maps: { tasks: 10, meanSeconds: 30 }, reduces: { tasks: 1, meanSeconds: 30 } };

const longestOf = (phase: Phase): number => phase.longestSeconds ?? phase.meanSeconds;

/** The same tasks with `ratio` times the data each. */
function withMoreData(phase: Phase, ratio: number): Phase {
  const scaled = (seconds: number): number => secondsWithMoreData(seconds, ratio);
  return { ...phase, meanSeconds: scaled(phase.meanSeconds), longestSeconds: scaled(longestOf(phase)) };
}

/** More input means more splits, unless it all still fits in the one split that it had. */
function scaleMaps(maps: Phase, ratio: number, inputBytes = 0): Phase {
  if (maps.tasks === 0) return maps;
  const tasks = maps.tasks === 1 ? Math.min(Math.round(ratio), Math.ceil(inputBytes / splitBytes)) : maps.tasks * ratio;
  const whole = Math.max(1, Math.round(tasks));
  return { ...withMoreData(maps, (maps.tasks * ratio) / whole), tasks: whole };
}

/** Phases that run one after another, as one with the same work and the same least length. */
function inSeries(phases: Phase[]): Phase {
  const tasks = sum(phases.map((phase) => phase.tasks));
  const work = (phase: Phase): number => phase.tasks * phase.meanSeconds;
  const heaviest = phases.reduce((best, phase) => (work(phase) > work(best) ? phase : best));
  const meanSeconds = sum(phases.map(work)) / (tasks || 1);
  return { ...heaviest, tasks, meanSeconds, longestSeconds: sum(phases.map(longestOf)) };
}

/** From the last task of one job to the first of the next, without the wait in the queue. */
function secondsBetweenJobs(before: PastRun, next: PastRun): number {
  const inDriver = secondsBetween(before.lastTaskAt ?? before.finishedAt, next.submittedAt) ?? 0;
  return inDriver + (secondsBetween(next.masterStartedAt, next.startedAt) ?? 0) + startUpSeconds;
}

function shapeOfAttempt(attempt: PastRun[], inputBytes: number | undefined): JobShape {
  const runs = attempt.toSorted((a, b) => a.submittedAt - b.submittedAt);
  const ratio = sizeRatio(inputBytes, runs[0]?.inputBytes);
  const shuffled = runs.flatMap((run) => run.shuffleBytes ?? []);
  const pauses = runs.slice(1).map((run, index) => secondsBetweenJobs(runs[index] ?? run, run));
  return {
    maps: inSeries(runs.map((run) => scaleMaps(run.maps, ratio, (run.inputBytes ?? 0) * ratio))),
    reduces: inSeries(runs.map((run) => withMoreData(run.reduces, ratio))),
    masterMb: most(runs.map((run) => run.masterMb)),
    shuffleBytes: shuffled.length > 0 ? Math.round(sum(shuffled) * ratio) : undefined,
    offClusterSeconds: pauses.length > 0 ? sum(pauses) : undefined,
  };
}

/** Median times. Container size and running limit are settings, so they are the first phase's. */
function typicalPhase(phases: Phase[]): Phase {
  const meanSeconds = median(phases.map((phase) => phase.meanSeconds)) ?? 0;
  const tasks = Math.round(median(phases.map((phase) => phase.tasks)) ?? 0);
  return { ...phases[0], tasks, meanSeconds, longestSeconds: median(phases.map(longestOf)) };
}

/**
 * What a job will ask of the cluster tonight. `attempts` is newest first, and each holds the jobs that one driver
 * launched. Undefined when none of them succeeded in containers.
 */
export function shapeFromRuns(attempts: PastRun[][], inputBytes?: number): JobShape | undefined {
  const shapes = attempts
    .filter((runs) => runs.every((run) => run.succeeded))
    .map((runs) => runs.filter((run) => !run.uberized))
    .filter((runs) => runs.length > 0)
    .slice(0, recentAttempts)
    .map((runs) => shapeOfAttempt(runs, inputBytes));
  const [newest] = shapes;
  if (!newest) return undefined;
  const reduces = shapes.map((shape) => shape.reduces);
  return {
    maps: typicalPhase(shapes.map((shape) => shape.maps)),
    reduces: typicalPhase(reduces.filter((phase) => phase.tasks === newest.reduces.tasks)),
    masterMb: newest.masterMb,
    shuffleBytes: median(shapes.map((shape) => shape.shuffleBytes)),
    offClusterSeconds: median(shapes.map((shape) => shape.offClusterSeconds)),
  };
}

/** The median of the known jobs, with a map for each 128 MiB of input where that is known. */
export function estimateUnseen(known: JobShape[], inputBytes?: number): JobShape {
  const typical = (kind: 'maps' | 'reduces'): Phase => {
    const phases = known.map((shape) => shape[kind]).filter((phase) => phase.tasks > 0);
    const { tasks, meanSeconds } = phases.length > 0 ? typicalPhase(phases) : statedShape[kind];
    return { tasks, meanSeconds };
  };
  const maps = typical('maps');
  return {
    maps: inputBytes ? { ...maps, tasks: Math.ceil(inputBytes / splitBytes) } : maps,
    reduces: typical('reduces'),
  };
}
