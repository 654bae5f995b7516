import { Graph } from './graph.ts';
import type { SlotSplit } from './johnson.ts';
import { planBatch } from './plan.ts';
import { paperBounds, upperBoundOfOrder } from './slots/bounds.ts';
import { meansUnderNoise, type Noise, type NoisyMeans } from './slots/noise.ts';
import { orderOnSlots, planOnSlots } from './slots/plan.ts';
import type { Objective, OrderName, Plan, PlanJob, Pool } from './types.ts';

/** `worst` is the reverse of MK_JR. It exists only in the slot model. */
export type Policy = OrderName | 'worst';

/** The prediction for one policy on a workload file. */
export interface Outcome extends Plan {
  policy: Policy;
  order: string[];
  meanCompletionSeconds: number;
  missedDeadlines: string[];
  /** Lemma 2, in the slot model, for independent jobs. */
  upperBoundSeconds?: number;
  withNoise?: NoisyMeans;
}

export interface SharedPool {
  containers: number;
  sharing: Pool['sharing'];
  masterShare: number;
  slowStart: number;
  clientSeconds: number;
  masterSeconds: number;
  gapSeconds: number;
}

const shuffleBytesPerSecond = 50e6;

export function outcomeOf(policy: Policy, jobs: PlanJob[], { jobs: planned, ...totals }: Plan): Outcome {
  const deadlines = new Map(jobs.map(({ name, deadlineSeconds = Infinity }) => [name, deadlineSeconds]));
  const late = planned.filter(({ name, finishSeconds }) => finishSeconds > deadlines.get(name)! + 1e-6);
  return {
    policy,
    order: planned.map(({ name }) => name),
    ...totals,
    meanCompletionSeconds: totals.totalCompletionSeconds / jobs.length,
    missedDeadlines: late.map(({ name }) => name),
    jobs: planned,
  };
}

export function simulateOnSlots(
  jobs: PlanJob[],
  slots: SlotSplit,
  policy: Policy,
  objective: Objective,
  noise?: Noise,
): Outcome {
  const batch = { jobs, slots, graph: new Graph(jobs) };
  const order =
    policy === 'worst' ? batch.graph.obey(paperBounds(batch).worstOrder) : orderOnSlots(batch, policy, objective);
  return {
    ...outcomeOf(policy, jobs, planOnSlots(batch, order)),
    upperBoundSeconds: batch.graph.hasEdges ? undefined : upperBoundOfOrder(batch, order),
    withNoise: noise && meansUnderNoise(batch, order, noise),
  };
}

/** A workload file gives no sizes, so every task and every ApplicationMaster takes one container. */
export function simulateOnPool(jobs: PlanJob[], shared: SharedPool, order: OrderName, objective: Objective): Outcome {
  const pool: Pool = {
    capacityMb: shared.containers,
    masterLimitMb: shared.containers * shared.masterShare,
    othersMb: 0,
    containerMb: 1,
    masterMb: 1,
    sharing: shared.sharing,
    siteSlowStart: shared.slowStart,
    maxRunning: Infinity,
    overheads: {
      clientSeconds: shared.clientSeconds,
      masterStartSeconds: shared.masterSeconds,
      containerGapSeconds: shared.gapSeconds,
      commitSeconds: 0,
      masterLingerSeconds: 0,
      shuffleBytesPerSecond,
    },
  };
  return outcomeOf(order, jobs, planBatch({ jobs, pool, order, objective }));
}
