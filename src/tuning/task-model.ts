import type { Phase } from '../planning/types.ts';
import { type Curve, curveOf, fastestOf, secondsAt } from './curve.ts';
import type { Sample } from './types.ts';

/** One run's reducers, at tonight's input size. */
export interface Observation {
  tasks: number;
  meanSeconds: number;
  longestSeconds: number;
  shortestSeconds?: number;
}

export type TaskModel = (tasks: number) => { meanSeconds: number; longestSeconds: number };

/** What a reducer with nothing to do is taken to cost, until runs show more. */
export const startUpSeconds = 3;
/** What each reducer adds outside its own task time: its launch, and the commit of its file. */
const handlingSeconds = 0.05;
const waveGapSeconds = 1;
/** Counts closer than this ratio differ more by luck than by count, so no trend is read from them. */
const distinctRatio = 1.4;
const noise = 0.15;

/** How long a reduce phase lasts with the cluster to itself. */
export function phaseSeconds(phase: Phase, containers: number, grantSeconds = 0): number {
  const width = Math.max(1, Math.min(containers, phase.runningLimit || Infinity));
  const waves = Math.ceil(phase.tasks / width);
  const rampUp = Math.max(0, Math.min(phase.tasks, width) - 1) * grantSeconds;
  const earlierWaves = Math.max(0, waves - 1) * (phase.meanSeconds + waveGapSeconds);
  return rampUp + earlierWaves + (phase.longestSeconds ?? phase.meanSeconds) + phase.tasks * handlingSeconds;
}

/**
 * Task times at any count, passing through those observed. The slowest reducer also carries work that no count
 * divides: that of a hot key, or of one key among only `keys`.
 */
export function taskModel(observations: Observation[], keys = Infinity): TaskModel {
  const curve = (value: (each: Observation) => number): Curve =>
    curveOf(observations.map((each) => ({ tasks: each.tasks, seconds: value(each) })));
  const startUp = Math.min(
    startUpSeconds,
    fastestOf(curve((each) => each.shortestSeconds ?? each.meanSeconds)).seconds,
  );
  const totalAt = totalSeconds(
    curve((each) => each.tasks * each.meanSeconds),
    startUp,
  );
  const undivided = curve((each) => (each.longestSeconds - each.meanSeconds) / (1 - 1 / each.tasks)).filter(
    (point) => point.tasks > 1,
  );
  return (tasks) => {
    const meanSeconds = totalAt(tasks) / tasks;
    const work = Math.max(0, totalAt(tasks) - startUp * tasks);
    const skewed = meanSeconds + Math.min(secondsAt(undivided, tasks), work) * (1 - 1 / tasks);
    const fullestShare = keys < Infinity ? Math.ceil(keys / tasks) / keys : 0;
    return { meanSeconds, longestSeconds: Math.max(meanSeconds, skewed, startUp + work * fullestShare) };
  };
}

/** All reducers' time together is work + cost * x + crowding * x^2. */
function totalSeconds(totals: Curve, startUp: number): (tasks: number) => number {
  const [last, middle, first] = distinctFromTheTop(totals);
  const crowding = first && middle && last ? crowdingOf(first, middle, last) : 0;
  return (tasks) => {
    const below = totals.findLast((point) => point.tasks <= tasks);
    const above = totals.find((point) => point.tasks > tasks);
    const nearest = below ?? above ?? { tasks, seconds: 0 };
    const sameWork = nearest.seconds + startUp * (tasks - nearest.tasks);
    const [from, to] = above ? [below, above] : [middle, last];
    if (!from || !to) return sameWork;
    const straight = from.seconds + slopeOf(from, to) * (tasks - from.tasks);
    const bent = straight + crowding * (tasks - from.tasks) * (tasks - to.tasks);
    return Math.max(bent, above ? Math.min(straight, sameWork) : sameWork);
  };
}

function distinctFromTheTop(curve: Curve): Curve {
  const kept: Curve = [];
  for (const point of curve.toReversed()) {
    if (point.tasks * distinctRatio <= (kept.at(-1)?.tasks ?? Infinity)) kept.push(point);
  }
  return kept;
}

function slopeOf(from: Sample, to: Sample): number {
  return (to.seconds - from.seconds) / (to.tasks - from.tasks);
}

/** Zero unless the bend is more than noise could make, since a false one would stop the search early. */
function crowdingOf(first: Sample, middle: Sample, last: Sample): number {
  const bend = (error: number): number => {
    const moved = (point: Sample, by: number): Sample => ({ ...point, seconds: point.seconds * (1 + by) });
    const raised = moved(middle, error);
    return slopeOf(raised, moved(last, -error)) - slopeOf(moved(first, -error), raised);
  };
  return bend(noise) > 0 ? bend(0) / (last.tasks - first.tasks) : 0;
}
