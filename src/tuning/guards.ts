import { curveOf } from './curve.ts';
import { type Observation, phaseSeconds } from './task-model.ts';
import type { AdviceRequest } from './types.ts';

const muchSlower = { ratio: 1.5, seconds: 5 };

/** Counts that were far slower than another without even saving container time. */
function slowCounts(observations: Observation[], containers: number): number[] {
  const lengths = curveOf(observations.map((each) => ({ tasks: each.tasks, seconds: phaseSeconds(each, containers) })));
  const totals = curveOf(observations.map((each) => ({ tasks: each.tasks, seconds: each.tasks * each.meanSeconds })));
  const counts = lengths.map((point, index) => ({ ...point, total: totals[index]?.seconds ?? 0 }));
  return counts
    .filter((count) =>
      counts.some(
        (other) =>
          count.seconds > other.seconds * muchSlower.ratio + muchSlower.seconds &&
          (count.tasks > other.tasks || count.total > other.total * muchSlower.ratio),
      ),
    )
    .map((count) => count.tasks);
}

export interface Guard {
  /** Counts with which the job has finished. */
  proven: number[];
  dropped: number[];
  allows: (tasks: number) => boolean;
}

export function guardFor(request: AdviceRequest, observations: Observation[]): Guard {
  const { untuned, failedCounts } = request;
  const worked = new Set([
    untuned.tasks,
    ...request.runs.filter((run) => run.succeeded).map((run) => run.reduces.tasks),
    ...request.samples.filter((s) => s.source === 'calibration' && s.tuned === 'reduces').map((s) => s.tasks),
  ]);
  const slow = slowCounts(observations, request.containers);
  const neverWorked = [...new Set(failedCounts)].filter((tasks) => !worked.has(tasks));
  const dropped = [...new Set([...failedCounts, ...slow])].filter((tasks) => tasks !== untuned.tasks);
  const proven = [...worked].filter((tasks) => tasks > 0 && !dropped.includes(tasks));
  // A second count that fails outright suggests a job that cannot take any other.
  const mayExperiment = request.mayExperiment && neverWorked.length < 2;
  const shunned = [...neverWorked, ...slow].filter((tasks) => tasks !== untuned.tasks);
  const distance = (tasks: number, counts: number[]): number =>
    Math.min(...counts.map((count) => Math.abs(Math.log(count / tasks))));
  return {
    proven,
    dropped,
    allows: (tasks) =>
      proven.includes(tasks) ||
      (mayExperiment && !dropped.includes(tasks) && distance(tasks, proven) < distance(tasks, shunned)),
  };
}
