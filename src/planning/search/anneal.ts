import { sortedBy } from '../graph.ts';
import { clamp } from '../numbers.ts';
import { logUniform, seededRandom, type Random } from '../random.ts';
import type { Judge, Trial } from './judge.ts';
import type { Problem } from './problem.ts';
import type { Candidate } from './simulation.ts';

export interface Effort {
  steps: number;
  trials: number;
}

const movesPerRound = 24;

/** Changes one job at or after position `from`: its place, or else its settings. */
function neighbour(problem: Problem, { order, jobs }: Candidate, from: number, at: number, random: Random): Candidate {
  const job = order[at]!;
  if (problem.choices && random() < 0.35) {
    return { order, jobs: jobs.with(job, problem.choices.vary(job, jobs[job]!, random)) };
  }
  const last = order.length - 1;
  const goesLater = at === from || (at < last && random() < 0.5);
  const to = clamp(goesLater ? at + logUniform(last - at, random) : at - logUniform(at - from, random), from, last);
  const moved = order.slice();
  if (random() < 0.25) {
    moved[at] = order[to]!;
    moved[to] = job;
  } else {
    moved.splice(to, 0, ...moved.splice(at, 1));
  }
  return { order: problem.graph.obey(moved), jobs };
}

/**
 * Simulated annealing. Each round keeps a head of the order, simulates it once, and tries moves in the tail from there.
 * Long jobs are moved most often, since they matter most.
 */
export function anneal(problem: Problem, judge: Judge, start: Trial, effort: Effort): void {
  const random = seededRandom(1);
  const size = problem.jobs.length;
  const open = problem.open.length;
  const longestFirst = sortedBy(problem.open, (job) => -problem.aloneSeconds[job]!);
  const spent = (): number => Math.max(judge.steps / effort.steps, judge.trials / effort.trials);
  let current = start;
  while (spent() < 1) {
    const tail = random() < 0.4 ? open : Math.min(3 + logUniform(open, random), open);
    const from = size - tail;
    const head = judge.advance(problem.start, current.candidate, from);
    for (let move = 0; move < movesPerRound && spent() < 1; move++) {
      const long = current.candidate.order.indexOf(longestFirst[logUniform(open, random) - 1]!);
      const at = long >= from && random() < 0.6 ? long : from + Math.floor(random() * tail);
      const trial = judge.try(neighbour(problem, current.candidate, from, at, random), head);
      const temperature = (0.5 / open) * (1 - spent()) ** 4;
      if (trial.energy - current.energy <= -temperature * Math.log(1 - random())) current = trial;
    }
  }
}
