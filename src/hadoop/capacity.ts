import * as z from 'zod';
import { sum } from '../profiling/statistics.ts';
import { amount, list, listReply, number, text, under } from './reply.ts';
import { queueLimits, schedulerReply } from './schedulers.ts';
import { json, parseJson, type Service } from './service.ts';
import type { Reply } from './transport.ts';
import type { QueueCapacity, SiteDefaults } from './types.ts';

const metricsReply = under('clusterMetrics', z.object({ totalMB: number, allocatedMB: amount, activeNodes: number }));

// What is available goes negative on a node that is overcommitted, and the sum is still its size.
const signed = number.catch(0);
const node = z
  .object({
    state: text,
    nodeLabels: list(text),
    usedMemoryMB: signed,
    availMemoryMB: signed,
    usedVirtualCores: signed,
    availableVirtualCores: signed,
  })
  .transform((row) => ({
    isRunning: row.state === 'RUNNING',
    isLabelled: row.nodeLabels.length > 0,
    memoryMb: row.usedMemoryMB + row.availMemoryMB,
    vcores: row.usedVirtualCores + row.availableVirtualCores || Infinity,
  }));
type Node = z.infer<typeof node>;

/** Jobs that ask for no node label run only on the nodes that have none. */
async function usableNodes(service: Service): Promise<Node[]> {
  const request = { path: '/ws/v1/cluster/nodes', query: { states: 'RUNNING' } };
  const running = (await service.ask(request, json(listReply('nodes', 'node', node)))).filter((row) => row.isRunning);
  return running.some((row) => !row.isLabelled) ? running.filter((row) => !row.isLabelled) : running;
}

function readScheduler(reply: Reply): z.infer<typeof schedulerReply> | undefined {
  const isBroken = reply.text.includes('"fairScheduler"') && parseJson(reply.text) === undefined;
  return isBroken ? undefined : json(schedulerReply)(reply);
}

export function createCapacityReader(
  service: Service,
  siteDefaults: () => Promise<SiteDefaults>,
  countVcores: boolean,
): (queue: string) => Promise<QueueCapacity> {
  // The node list is megabytes on a large cluster, so it is read again only when the totals change.
  let known = { totals: '', nodes: [] as Node[] };
  return async (queue) => {
    const metrics = await service.ask({ path: '/ws/v1/cluster/metrics' }, json(metricsReply));
    const totals = `${metrics.activeNodes} ${metrics.totalMB}`;
    if (known.totals !== totals) known = { totals, nodes: await usableNodes(service) };
    const scheduler = await service.ask({ path: '/ws/v1/cluster/scheduler' }, readScheduler);
    const { mapMb, masterMb } = await siteDefaults();
    const nodeMb = known.nodes.map((row) => Math.min(row.memoryMb, countVcores ? row.vcores * mapMb : Infinity));
    const inWholeContainers = sum(nodeMb.map((size) => size - (size % mapMb)));
    const limits = queueLimits(scheduler, queue, { totalMb: sum(nodeMb), masterMb });
    const capacityMb = Math.min(Math.round(limits.capacityMb), inWholeContainers);
    return {
      ...limits,
      queue,
      nodes: known.nodes.length,
      clusterMb: metrics.totalMB,
      clusterUsedMb: metrics.allocatedMB ?? 0,
      capacityMb,
      masterLimitMb: Math.min(Math.round(limits.masterLimitMb), capacityMb),
    };
  };
}
