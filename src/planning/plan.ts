import { Graph } from './graph.ts';
import { stageTimes, type StageTimes } from './johnson.ts';
import { searchAuto } from './search/auto.ts';
import { byRule, type Problem } from './search/problem.ts';
import type { Timeline } from './search/simulation.ts';
import type { Phase, Plan, PlanRequest } from './types.ts';
import { leastCost, yarnLowerBound } from './yarn/bound.ts';
import { yarnChoices } from './yarn/choices.ts';
import { usableMb } from './yarn/pool.ts';
import { YarnSimulation, type YarnBatch } from './yarn/simulation.ts';

/** With no split given, a phase's slots are as many of its containers as fit in the pool. */
function stageTimesOnPool({ jobs, pool, slots }: PlanRequest): StageTimes {
  if (slots) return stageTimes(jobs, slots);
  const inMb = (phase: Phase): Phase => ({ ...phase, tasks: phase.tasks * (phase.containerMb ?? pool.containerMb) });
  const shapes = jobs.map(({ maps, reduces }) => ({ maps: inMb(maps), reduces: inMb(reduces) }));
  return stageTimes(shapes, { map: usableMb(pool), reduce: usableMb(pool) });
}

function problemOf(request: PlanRequest, batch: YarnBatch): Problem {
  const { jobs, graph, pool } = batch;
  const indexes = [...jobs.keys()];
  return {
    jobs,
    graph,
    released: indexes.filter((job) => jobs[job]!.progress),
    open: indexes.filter((job) => !jobs[job]!.progress),
    times: stageTimesOnPool(request),
    aloneSeconds: jobs.map((job) => leastCost(job, pool).seconds),
    start: YarnSimulation.start(batch),
    choices: yarnChoices(batch),
  };
}

/** Orders a batch, and predicts it in the model of YARN. */
export function planBatch(request: PlanRequest): Plan {
  const { pool, order, objective } = request;
  const jobs = request.jobs.map((job) => ({ ...job, pace: undefined }));
  const batch = { jobs, pool, graph: new Graph(jobs), indexOf: new Map(jobs.map((job, index) => [job.name, index])) };
  const problem = problemOf(request, batch);
  const timeline: Timeline = new Map();
  const simulation = YarnSimulation.start(batch, timeline);
  simulation.run(order === 'auto' ? searchAuto(problem, objective) : byRule(problem, order));
  return {
    jobs: [...timeline.values()],
    makespanSeconds: simulation.totals.makespan,
    totalCompletionSeconds: simulation.totals.completion,
    containerSeconds: simulation.cluster.mbSeconds / pool.containerMb,
    lowerBoundSeconds: yarnLowerBound(batch),
  };
}
