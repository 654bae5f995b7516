import type { Order } from '../graph.ts';
import type { Objective } from '../types.ts';
import { anneal, type Effort } from './anneal.ts';
import { Judge, type Trial } from './judge.ts';
import { compareScores } from './objective.ts';
import type { Presets, Problem } from './problem.ts';
import type { Candidate, Simulation } from './simulation.ts';
import { startingOrders } from './starts.ts';

const exhaustiveUpToJobs = 8;

/** Set so that a hundred jobs take about a third of a second, and ten thousand about five. */
function effortFor(jobs: number): Effort {
  return { steps: 1.25e7 * Math.max(jobs / 100, 1) ** 0.58, trials: 40 * jobs * jobs };
}

/** Tries every valid order, sharing the simulation of each head among all its tails. */
function tryEveryOrder(problem: Problem, judge: Judge, head: Order, rest: Order, paused: Simulation): void {
  for (const job of rest) {
    if (problem.graph.parents[job]!.some((parent) => rest.includes(parent))) continue;
    const [longer, others] = [[...head, job], rest.filter((other) => other !== job)];
    const candidate = { jobs: problem.jobs, order: [...longer, ...others] };
    if (others.length === 0) judge.try(candidate, paused);
    else tryEveryOrder(problem, judge, longer, others, judge.advance(paused, candidate, longer.length));
  }
}

function bestStart(problem: Problem, judge: Judge, effort: Effort, presets: Presets): Trial {
  const [likeliest = problem.jobs, ...otherPresets] = presets;
  let start = problem.choices ? judge.try({ order: judge.best.candidate.order, jobs: likeliest }) : judge.best;
  const consider = (candidate: Candidate): void => {
    const trial = judge.try(candidate);
    if (trial.energy <= start.energy) start = trial;
  };
  for (const order of startingOrders(problem)) {
    consider({ order, jobs: likeliest });
    if (judge.steps > effort.steps * 0.7) break;
  }
  for (const jobs of otherPresets) consider({ order: start.candidate.order, jobs });
  return start;
}

function search(problem: Problem, objective: Objective, presets: Presets): Trial {
  const judge = new Judge(problem, objective);
  const { released, open } = problem;
  if (!problem.choices && open.length <= exhaustiveUpToJobs) {
    tryEveryOrder(problem, judge, released, open, problem.start);
  } else if (open.length > 0) {
    const effort = effortFor(open.length);
    anneal(problem, judge, bestStart(problem, judge, effort, presets), effort);
  }
  return judge.best;
}

/** The best way found to run the batch. It is never worse than the paper's orders or the listed one. */
export function searchAuto(problem: Problem, objective: Objective): Candidate {
  const found = (problem.choices?.searches ?? [[]]).map((presets) => search(problem, objective, presets));
  return found.sort((a, b) => compareScores(a.score, b.score))[0]!.candidate;
}
