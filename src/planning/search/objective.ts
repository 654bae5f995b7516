import { compareLoosely } from '../numbers.ts';
import type { Objective } from '../types.ts';
import type { Totals } from './simulation.ts';

/** Under `balanced`, how far makespan may pass the better of MK_JR's and the listed order's. */
export const makespanAllowance = 1.01;

/** Lower is better, and each field counts only where those before it tie. */
export interface Score {
  lateness: number;
  /** Makespan past the cap, as a share of the cap. */
  excess: number;
  cost: number;
  tieBreak: number;
}

export function scoreOf(totals: Totals, objective: Objective, makespanCap: number, price: number): Score {
  const { makespan, weightedCompletion, lateness } = totals;
  const markUp = 1 + price;
  switch (objective) {
    case 'makespan':
      return { lateness, excess: 0, cost: makespan * markUp, tieBreak: weightedCompletion };
    case 'completion':
      return { lateness, excess: 0, cost: weightedCompletion * markUp, tieBreak: makespan };
    case 'balanced': {
      const excess = makespan > makespanCap ? makespan / makespanCap - 1 : 0;
      return { lateness, excess, cost: makespan * weightedCompletion * markUp, tieBreak: makespan };
    }
  }
}

export function compareScores(a: Score, b: Score): number {
  return (
    compareLoosely(a.lateness, b.lateness) ||
    a.excess - b.excess ||
    compareLoosely(a.cost, b.cost) ||
    compareLoosely(a.tieBreak, b.tieBreak)
  );
}

/** The score as one number, for a search that may pass through forbidden plans on its way to better ones. */
export function energyOf({ lateness, excess, cost, tieBreak }: Score, makespanCap: number): number {
  const overrun = (20 * lateness) / (makespanCap || 1) + 10 * excess;
  return Math.log(cost + 1e-9) + 0.002 * Math.log(tieBreak + 1e-9) + overrun;
}
