import { launchesPerJob } from '../planning/yarn/crowding.ts';
import type { PastRun } from './past-run.ts';
import { quantile, secondsBetween } from './statistics.ts';

/** An ApplicationMaster's set-up is much the same work each time, so a spread this wide shows busy processors. */
const crowdedSpread = 1.5;
/** How far launches may run ahead of the processors in a burst. */
const burstSeconds = 10;
const slowestLaunchSeconds = 4;

/** At `at` seconds, the launches a second go up by `by`. */
interface RateChange {
  at: number;
  by: number;
}

function spread(launches: number, fromMs: number, toMs: number): RateChange[] {
  const [from, seconds] = [fromMs / 1000, Math.max((toMs - fromMs) / 1000, 1)];
  return [
    { at: from, by: launches / seconds },
    { at: from + seconds, by: -launches / seconds },
  ];
}

/** Single tasks are not kept, so a phase's are taken to have started evenly. */
function launchesOf(run: PastRun): RateChange[] {
  const { masterStartedAt, startedAt, firstTaskAt, lastMapAt, lastTaskAt, maps, reduces, slowStart = 0 } = run;
  if (!masterStartedAt || !firstTaskAt || !lastMapAt || !lastTaskAt) return [];
  const firstReduceAt = firstTaskAt + (lastMapAt - firstTaskAt) * slowStart;
  return [
    ...spread(launchesPerJob, masterStartedAt - 1000, startedAt),
    ...spread(maps.tasks, firstTaskAt, lastMapAt - maps.meanSeconds * 1000),
    ...spread(reduces.tasks, firstReduceAt, lastTaskAt - reduces.meanSeconds * 1000),
  ];
}

function keepsUp(changes: RateChange[], secondsEach: number): boolean {
  let [backlog, rate, time] = [0, 0, 0];
  return changes.every(({ at, by }) => {
    backlog = Math.max(backlog + (rate * secondsEach - 1) * (at - time), 0);
    [rate, time] = [rate + by, at];
    return backlog <= burstSeconds;
  });
}

/** The time from one JVM's start to the next at the cluster's busiest. Undefined if it was never seen to struggle. */
export function learnLaunchSeconds(runs: PastRun[]): number | undefined {
  const setUps = runs.map((run) => secondsBetween(run.masterStartedAt, run.startedAt));
  if ((quantile(setUps, 0.9) ?? 0) <= crowdedSpread * (quantile(setUps, 0.1) ?? 0)) return undefined;
  const changes = runs.flatMap(launchesOf).sort((a, b) => a.at - b.at);
  let secondsEach = 0;
  for (let step = slowestLaunchSeconds / 2; step > 1e-4; step /= 2) {
    if (keepsUp(changes, secondsEach + step)) secondsEach += step;
  }
  return secondsEach;
}
