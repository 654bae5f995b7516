import * as z from 'zod';
import { amount, list, optionalText, under } from './reply.ts';
import type { QueueCapacity } from './types.ts';

const memory = under('memory', amount).catch(undefined);

const queueFields = z.object({
  queueName: optionalText,
  state: optionalText,
  absoluteCapacity: amount,
  absoluteMaxCapacity: amount,
  userLimitFactor: amount,
  orderingPolicyInfo: optionalText,
  AMResourceLimit: memory,
  aMResourceLimit: memory,
  userAMResourceLimit: memory,
  maxActiveApplicationsPerUser: amount,
  schedulingPolicy: optionalText,
  maxResources: memory,
  amMaxResources: memory,
  maxApps: amount,
});

type Queue = z.infer<typeof queueFields> & { queues: Queue[]; childQueues: Queue[] };

// Hadoop 2.7's Fair Scheduler leaves out the `queue` level.
const children: z.ZodType<Queue[]> = z.preprocess(
  (value) => (value as { queue?: unknown } | null | undefined)?.queue ?? value,
  z.lazy(() => list(queue)),
);
const queue = queueFields.extend({ queues: children, childQueues: children });

const schedulerInfo = queue.extend({ rootQueue: queue.optional() });
type SchedulerInfo = z.infer<typeof schedulerInfo>;
export const schedulerReply = under('scheduler', under('schedulerInfo', schedulerInfo));

/** A queue and those above it, root first. */
type Lineage = Queue[];

function lineages(node: Queue, above: Lineage = []): Lineage[] {
  const own = [...above, node];
  return [own, ...[...node.queues, ...node.childQueues].flatMap((child) => lineages(child, own))];
}

const pathOf = (lineage: Lineage): string => lineage.map((node) => node.queueName.split('.').at(-1)).join('.');
const fullName = (name: string): string => (/^root(\.|$)/.test(name) ? name : `root.${name}`);

export interface ClusterSize {
  totalMb: number;
  masterMb: number;
}

type QueueLimits = Pick<QueueCapacity, 'scheduler' | 'sharing' | 'capacityMb' | 'masterLimitMb' | 'warning'>;

/** The share that ApplicationMasters may hold when the scheduler does not say. */
const defaultMasterShare = { capacity: 0.1, fair: 0.5 };

const tightest = (limits: (number | undefined)[]): number => Math.min(...limits.map((limit) => limit || Infinity));

function capacityLimits(root: Queue, name: string, { totalMb, masterMb }: ClusterSize): QueueLimits {
  const leaves = lineages(root).filter((lineage) => lineage.at(-1)?.queues.length === 0);
  const lineage =
    leaves.find((leaf) => pathOf(leaf) === fullName(name)) ?? leaves.find((leaf) => pathOf(leaf).endsWith(`.${name}`));
  const leaf = lineage?.at(-1);
  if (!leaf) {
    const warning = `the scheduler has no leaf queue "${name}", so plans assume the whole cluster; set hadoop.queue`;
    return { ...wholeCluster('capacity', totalMb), masterLimitMb: totalMb * defaultMasterShare.capacity, warning };
  }
  const userPercent = leaf.userLimitFactor && (leaf.absoluteCapacity ?? 100) * leaf.userLimitFactor;
  const capacityMb = (totalMb * tightest([100, leaf.absoluteMaxCapacity, userPercent])) / 100;
  const byCount = (leaf.maxActiveApplicationsPerUser ?? 0) * masterMb;
  const masterLimitMb = tightest([leaf.AMResourceLimit, leaf.aMResourceLimit, leaf.userAMResourceLimit, byCount]);
  return {
    scheduler: 'capacity',
    sharing: /fair/i.test(leaf.orderingPolicyInfo) ? 'fair' : 'fifo',
    capacityMb,
    masterLimitMb: masterLimitMb < Infinity ? masterLimitMb : capacityMb * defaultMasterShare.capacity,
    ...(/STOPPED|DRAINING/.test(leaf.state) && { warning: `the queue "${name}" is stopped and takes no new jobs` }),
  };
}

/** The Fair Scheduler makes a queue on first use, so one that is not there yet has the limits of those above it. */
function fairLimits(root: Queue, name: string, { totalMb, masterMb }: ClusterSize): QueueLimits {
  const lineage = lineages(root).findLast((other) => `${fullName(name)}.`.startsWith(`${pathOf(other)}.`)) ?? [root];
  const leaf = pathOf(lineage) === fullName(name) ? lineage.at(-1) : undefined;
  const capacityMb = Math.min(totalMb, tightest(lineage.map((node) => node.maxResources)));
  const byMemory = leaf?.amMaxResources || capacityMb * defaultMasterShare.fair;
  return {
    scheduler: 'fair',
    sharing: leaf?.schedulingPolicy.toLowerCase() === 'fifo' ? 'fifo' : 'fair',
    capacityMb,
    masterLimitMb: Math.min(byMemory, tightest(lineage.map((node) => node.maxApps)) * masterMb),
  };
}

function wholeCluster(scheduler: QueueCapacity['scheduler'], totalMb: number): QueueLimits {
  return { scheduler, sharing: 'fifo', capacityMb: totalMb, masterLimitMb: totalMb };
}

/**
 * The scheduler is told by its fields, since the key that names it has changed between releases.
 * `info` is undefined for the broken JSON that Hadoop 2.7's Fair Scheduler gives for deep trees.
 */
export function queueLimits(info: SchedulerInfo | undefined, name: string, size: ClusterSize): QueueLimits {
  if (!info) {
    const warning = "the scheduler's reply is broken JSON, so plans assume the whole cluster";
    return { ...fairLimits(queue.parse({}), name, size), warning };
  }
  if (info.rootQueue) return fairLimits(info.rootQueue, name, size);
  return info.queues.length > 0 ? capacityLimits(info, name, size) : wholeCluster('fifo', size.totalMb);
}
