import type { Phase } from '../planning/types.ts';
import { plural } from '../report/format.ts';
import { currentRuns, keyCount, observe } from './evidence.ts';
import { type Guard, guardFor } from './guards.ts';
import { recommend } from './recommend.ts';
import { freshSamples, type Match, matchSignature } from './signature.ts';
import { spreadOfCounts } from './spread.ts';
import { phaseSeconds, startUpSeconds, type TaskModel, taskModel } from './task-model.ts';
import type { Advice, AdviceRequest, ObservedRun } from './types.ts';

/** One night's step is at most this ratio from a count that has worked. */
const stepRatio = 10;
/** More reducers than the job would have had must save at least this: a busy node adds as much to a task's start. */
const leastSavingSeconds = 2 * startUpSeconds;
const mostChoices = 4;
const countsConsidered = 120;

interface Counts {
  efficient: number;
  fast: number;
}

/** The reducer count for tonight: from the job's signature while that is fresh, or else from its own runs. */
export function adviseReducers(request: AdviceRequest): Advice {
  const { untuned, containers, rule } = request;
  if (untuned.tasks === 0 || request.runs.find((run) => run.succeeded)?.reduces.tasks === 0) {
    return { reduces: untuned, choices: [], savedSeconds: 0, reason: 'a job with no reducers is never given any' };
  }
  const runs = currentRuns(request.runs);
  const keys = keyCount(runs);
  const observations = runs.map((run) => observe(run, request.inputBytes));
  const samples = request.samples.filter((sample) => sample.tuned === 'reduces');
  const { fresh, stale } = freshSamples(samples, request.runs, request.clusterMb);
  const match = matchSignature(fresh, request.inputBytes ?? runs[0]?.inputBytes);
  const model = runs.length > 0 ? taskModel(observations, keys) : modelWithoutRuns(request, match);
  const phaseAt = (tasks: number): Phase => ({ ...untuned, tasks, ...model(tasks) });
  const secondsAt = (tasks: number): number => phaseSeconds(phaseAt(tasks), containers, request.grantSeconds);

  const guard = guardFor(request, observations);
  const allowed = allowedCounts(request, guard, keys, match);
  const nearestAllowed = (tasks: number): number => nearest(allowed, tasks);
  let wanted: Counts = match ?? { efficient: untuned.tasks, fast: untuned.tasks };
  if (!match && runs.length > 0) wanted = learnedCounts(allowed, secondsAt, untuned.tasks, guard.proven);
  const fast = nearestAllowed(wanted.fast);
  const count = rule === 'fast' ? fast : nearestAllowed(wanted.efficient);
  const larger = rule === 'planned' ? spreadOfCounts(count, fast, mostChoices + 1).map(nearestAllowed) : [];

  const notes = [
    stale && `its signature is stale: ${stale}`,
    fast >= keys && `it has only ${plural(keys, 'key')}`,
    observations.some(isSkewed) && 'one reducer gets much of the work, so more would not help',
    guard.dropped.length > 0 && `dropped as failed or slow: ${guard.dropped.join(', ')}`,
    !request.mayExperiment && 'no new count is tried now',
    count === request.min && 'at its minimum',
    fast === request.max && 'up to its maximum',
  ];
  return {
    reduces: phaseAt(count),
    choices: [...new Set(larger)].filter((tasks) => tasks > count).map(phaseAt),
    savedSeconds: secondsAt(untuned.tasks) - secondsAt(count),
    reason: [sourceOf(match, runs), ...notes].filter(Boolean).join('; '),
  };
}

/** Predicted task times at a count that the operator fixed. */
export function phaseAtCount(runs: ObservedRun[], untuned: Phase, count: number): Phase {
  if (count === untuned.tasks) return untuned;
  if (count === 0) return { tasks: 0, meanSeconds: 0 };
  if (untuned.tasks === 0) return { tasks: count, meanSeconds: startUpSeconds };
  const current = currentRuns(runs);
  const observations = current.map((run) => observe(run, current[0]?.inputBytes));
  const model = current.length > 0 ? taskModel(observations, keyCount(current)) : modelOfPhase(untuned);
  // `untuned` is already at tonight's input size, and the runs are not.
  const growth = untuned.meanSeconds / model(untuned.tasks).meanSeconds || 1;
  const { meanSeconds, longestSeconds } = model(count);
  return { ...untuned, tasks: count, meanSeconds: meanSeconds * growth, longestSeconds: longestSeconds * growth };
}

function modelOfPhase(phase: Phase): TaskModel {
  return taskModel([{ ...phase, longestSeconds: phase.longestSeconds ?? phase.meanSeconds }]);
}

/** A signature times the whole job, so what does not change with the count is taken off. */
function modelWithoutRuns({ untuned, containers }: AdviceRequest, match: Match | undefined): TaskModel {
  if (!match) return modelOfPhase(untuned);
  const otherSeconds = Math.max(0, match.secondsAt(match.fast) - match.workSeconds / match.fast - startUpSeconds);
  return (tasks) => {
    const waves = Math.ceil(tasks / Math.max(1, containers));
    const seconds = Math.max(1, (match.secondsAt(tasks) - otherSeconds) / waves);
    return { meanSeconds: seconds, longestSeconds: seconds };
  };
}

/** Rising, and never empty. The operator's bounds come before every guard. */
function allowedCounts(request: AdviceRequest, guard: Guard, keys: number, match: Match | undefined): number[] {
  const { min = 1, max = Infinity, untuned, containers } = request;
  const least = Math.ceil(Math.min(...guard.proven) / stepRatio);
  const most = Math.max(least, Math.min(Math.max(...guard.proven) * stepRatio, containers, keys));
  const tried = match
    ? [...spreadOfCounts(1, match.fast, countsConsidered), match.efficient].map((tasks) => Math.min(tasks, keys))
    : spreadOfCounts(least, most, countsConsidered);
  const bounded = (tasks: number): number => Math.max(1, Math.min(Math.max(tasks, min), max));
  const counts = [...new Set([...tried, ...guard.proven].map(bounded))].filter(guard.allows);
  return counts.length > 0 ? counts.sort((left, right) => left - right) : [bounded(untuned.tasks)];
}

function learnedCounts(
  allowed: number[],
  secondsAt: (tasks: number) => number,
  untuned: number,
  proven: number[],
): Counts {
  const { efficient, fast } = recommend(allowed.map((tasks) => ({ tasks, seconds: secondsAt(tasks) })));
  const settled = (tasks: number): number => {
    if (tasks > untuned && secondsAt(untuned) - secondsAt(tasks) < leastSavingSeconds) return untuned;
    // The number of output files should not wander from night to night.
    const known = nearest(proven, tasks);
    const alike = Math.abs(known / tasks - 1) <= 0.15 && secondsAt(known) <= secondsAt(tasks) * 1.02;
    return alike ? known : tasks;
  };
  return { efficient: Math.min(settled(efficient), settled(fast)), fast: settled(fast) };
}

function nearest(counts: number[], tasks: number): number {
  const distance = (count: number): number => Math.abs(Math.log(count / tasks));
  return counts.reduce((best, count) => (distance(count) < distance(best) ? count : best));
}

function isSkewed({ meanSeconds, longestSeconds = meanSeconds }: Phase): boolean {
  return longestSeconds > 2 * meanSeconds + startUpSeconds;
}

function sourceOf(match: Match | undefined, runs: ObservedRun[]): string {
  if (match) return 'from its signature';
  return runs.length > 0 ? `from the task times of ${plural(runs.length, 'run')}` : 'no timed run to learn from yet';
}
