import { adviseReducers } from '../../src/tuning/advise.ts';

/** A made-up job whose reducers share `work` seconds, but for the `hot` share that falls on one of them. */
export function simulatedRun({ work, hot = 0, cost = 2, crowding = 0, keys = 1e6, inputBytes = 1e9 }, tasks, luck = 1) {
  const overhead = cost + crowding * tasks;
  const fullest = hot + ((1 - hot) * Math.ceil(keys / tasks)) / keys;
  return {
    succeeded: true,
    uberized: false,
    finishedAt: 0,
    inputBytes,
    reduceInputGroups: keys,
    reduces: {
      tasks,
      meanSeconds: (overhead + work / tasks) * luck,
      longestSeconds: (overhead + work * fullest) * luck * (tasks > 1 ? 1.03 : 1),
    },
    shortestReduceSeconds: (overhead + (work * (1 - hot) * Math.floor(keys / tasks)) / keys) * luck,
  };
}

export function advise(request) {
  return adviseReducers({
    samples: [],
    runs: [],
    failedCounts: [],
    untuned: { tasks: 1, meanSeconds: 60 },
    clusterMb: 12288,
    containers: 22,
    rule: 'fast',
    mayExperiment: true,
    ...request,
  });
}

/** The counts that a job gets on successive nights, starting from 1. */
export function nights(job, request, luck = Array(6).fill(1)) {
  const runs = [];
  for (const tonight of luck) runs.unshift(simulatedRun(job, advise({ ...request, runs }).reduces.tasks, tonight));
  return runs.map((run) => run.reduces.tasks).reverse();
}

export function signature(points, fields = {}) {
  const common = { job: 'b/j', tuned: 'reduces', source: 'import', recordedAt: 1000, ...fields };
  return points.map(([tasks, seconds]) => ({ ...common, tasks, seconds }));
}

export const elbow = (a, b, counts) => counts.map((tasks) => [tasks, a / tasks + b]);
