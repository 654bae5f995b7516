import type { Objective } from '../types.ts';
import { compareScores, energyOf, makespanAllowance, scoreOf, type Score } from './objective.ts';
import { byRule, type Problem } from './problem.ts';
import type { Candidate, Simulation, Totals } from './simulation.ts';

export interface Trial {
  candidate: Candidate;
  score: Score;
  energy: number;
}

/** Simulates candidates, counts the effort and remembers the best. It begins with the paper's and the listed order. */
export class Judge {
  steps = 0;
  trials = 0;
  best: Trial;
  private readonly makespanCap: number;

  constructor(
    private readonly problem: Problem,
    private readonly objective: Objective,
  ) {
    const candidates = (['fifo', 'mk-jr', 'mk-tct-jr'] as const).map((rule) => byRule(problem, rule));
    const totals = candidates.map((candidate) => this.advance(problem.start, candidate).totals);
    this.makespanCap = makespanAllowance * Math.min(totals[0]!.makespan, totals[1]!.makespan);
    this.best = candidates
      .map((candidate, index) => this.trialOf(candidate, totals[index]!))
      .reduce((best, trial) => (compareScores(trial.score, best.score) < 0 ? trial : best));
  }

  /** `from` must have been paused on a candidate that begins as this one does. */
  try(candidate: Candidate, from = this.problem.start): Trial {
    const trial = this.trialOf(candidate, this.advance(from, candidate).totals);
    if (compareScores(trial.score, this.best.score) < 0) this.best = trial;
    this.trials++;
    return trial;
  }

  advance(from: Simulation, candidate: Candidate, pauseAt?: number): Simulation {
    const simulation = from.fork();
    simulation.run(candidate, pauseAt);
    const copyingSteps = 50 + candidate.order.length * (this.problem.graph.hasEdges ? 4 : 0.5);
    this.steps += simulation.steps + copyingSteps;
    return simulation;
  }

  private trialOf(candidate: Candidate, totals: Totals): Trial {
    const { choices } = this.problem;
    const price = choices ? candidate.jobs.reduce((total, job, index) => total + choices.priceOf(job, index), 0) : 0;
    const score = scoreOf(totals, this.objective, this.makespanCap, price);
    return { candidate, score, energy: energyOf(score, this.makespanCap) };
  }
}
