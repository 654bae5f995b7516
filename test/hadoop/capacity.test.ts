import { describe, expect, test } from 'vitest';
import { onGet, recordedText, rm1, testCluster, useNock, versionsWith } from '../support/hadoop-rest.ts';

useNock();

function capacity(queue: string, replies: Record<string, string | object>, more = {}) {
  for (const [path, body] of Object.entries(replies)) onGet(rm1, `/ws/v1/cluster/${path}`).reply(200, body);
  return testCluster(more).resourceManager.capacity(queue);
}

describe('recorded replies', () => {
  const cases = [
    ['capacity', 'default', { scheduler: 'capacity', sharing: 'fifo', capacityMb: 12_288, masterLimitMb: 3840 }],
    ['capacity-busy', 'root.default', { scheduler: 'capacity', capacityMb: 12_288, masterLimitMb: 3840 }],
    ['fair-busy', 'default', { scheduler: 'fair', sharing: 'fair', capacityMb: 12_288, masterLimitMb: 3687 }],
    ['capacity-nested-busy', 'etl', { scheduler: 'capacity', capacityMb: 6144 }],
    ['fair-nested-busy', 'batch.etl', { scheduler: 'fair', capacityMb: 6144 }],
  ] as const;

  for (const [name, queue, expected] of cases) {
    test.each(versionsWith(`rm-scheduler-${name}`))(`${name} of Hadoop %s`, async (version) => {
      const [metrics, nodes, scheduler] = ['metrics', 'nodes', `scheduler-${name}`].map((part) =>
        recordedText(`rm-${part}`, version),
      );
      const found = await capacity(queue, { metrics, nodes, scheduler });
      expect(found).toMatchObject({ ...expected, nodes: 1, clusterMb: 12_288, clusterUsedMb: 0 });
      expect(found.warning).toBeUndefined();
    });
  }
});

const node = (more = {}) => ({ state: 'RUNNING', usedMemoryMB: 2400, availMemoryMB: 100_000, ...more });
const metrics = { clusterMetrics: { totalMB: 102_400, allocatedMB: 2400, activeNodes: 1 } };
const withScheduler = (queue: string, schedulerInfo: object, nodes = [node()], more = {}) =>
  capacity(queue, { metrics, nodes: { nodes: { node: nodes } }, scheduler: { scheduler: { schedulerInfo } } }, more);

describe('the Capacity Scheduler', () => {
  const leaf = { queueName: 'etl', absoluteCapacity: 25, absoluteMaxCapacity: 75, userLimitFactor: 1, users: null };
  const tree = (more = {}) => ({
    queueName: 'root',
    queues: {
      queue: [
        { queueName: 'adhoc', queues: { queue: { ...leaf, absoluteCapacity: 50 } } },
        { queueName: 'batch', queues: { queue: [{ ...leaf, ...more }] } },
      ],
    },
  });

  test.each([
    [{}, { capacityMb: 25_600, masterLimitMb: 2560 }],
    [{ userLimitFactor: 2 }, { capacityMb: 51_200 }],
    [{ userLimitFactor: 9 }, { capacityMb: 76_800 }],
    [{ userLimitFactor: -1 }, { capacityMb: 76_800 }],
    [{ AMResourceLimit: { memory: 9000 } }, { masterLimitMb: 9000 }],
    [{ aMResourceLimit: { memory: 9000 } }, { masterLimitMb: 9000 }],
    [{ AMResourceLimit: { memory: 9000 }, userAMResourceLimit: { memory: 4000 } }, { masterLimitMb: 4000 }],
    [{ maxActiveApplicationsPerUser: 3 }, { masterLimitMb: 1536 }],
    [{ orderingPolicyInfo: 'FairOrderingPolicy' }, { sharing: 'fair' }],
    [{ state: 'STOPPED' }, { warning: expect.stringContaining('stopped') }],
  ])('a leaf with %j gives %j', async (fields, expected) => {
    expect(await withScheduler('root.batch.etl', tree(fields))).toMatchObject(expected);
  });

  test.each([
    ['etl', 51_200],
    ['batch.etl', 25_600],
  ])('the name %s is found', async (name, mb) => expect((await withScheduler(name, tree())).capacityMb).toBe(mb));

  test.each(['typo', 'batch'])('%s is no leaf, and the warning says so', async (name) => {
    expect((await withScheduler(name, tree())).warning).toContain(`no leaf queue "${name}"`);
  });
});

describe('the Fair Scheduler', () => {
  const etl = { queueName: 'root.batch.etl', schedulingPolicy: 'FIFO', maxResources: { memory: 2 ** 63 }, maxApps: 4 };
  const batch = { queueName: 'root.batch', maxResources: { memory: 20_480 }, childQueues: { queue: [etl] } };

  test.each([[{ queue: [batch] }], [[batch]], [batch]])(
    "a queue has its parents' limits, however they are listed",
    async (childQueues) => {
      const found = await withScheduler('batch.etl', {
        '@xsi.type': 'fairScheduler',
        rootQueue: { queueName: 'root', childQueues },
      });
      expect(found).toMatchObject({ scheduler: 'fair', sharing: 'fifo', capacityMb: 20_480, masterLimitMb: 2048 });
    },
  );

  test('a queue that is not there yet has the limits above it', async () => {
    const found = await withScheduler('batch.new', { rootQueue: { queueName: 'root', childQueues: [batch] } });
    expect(found).toMatchObject({ sharing: 'fair', capacityMb: 20_480, masterLimitMb: 10_240 });
  });

  test('broken JSON gives the whole cluster and a warning', async () => {
    const scheduler = '{"scheduler":{"schedulerInfo":{"type":"fairScheduler","rootQueue":{"childQueues":[,';
    const found = await capacity('a', { metrics, nodes: { nodes: { node: node() } }, scheduler });
    expect(found).toMatchObject({ scheduler: 'fair', capacityMb: 102_400, warning: expect.stringContaining('broken') });
  });
});

describe('nodes', () => {
  const fifo = { type: 'fifoScheduler' };

  test('containers are counted node by node, on running nodes with no label', async () => {
    const small = node({ usedMemoryMB: 0, availMemoryMB: 1000 });
    const found = await withScheduler('default', fifo, [
      small,
      small,
      node({ state: 'LOST' }),
      node({ nodeLabels: ['gpu'] }),
    ]);
    expect(found).toMatchObject({ scheduler: 'fifo', nodes: 2, capacityMb: 1024, clusterUsedMb: 2400 });
  });

  test.each([
    [false, 102_400],
    [true, 4096],
  ])('with count_vcores %s, eight cores give %i MB', async (countVcores, mb) => {
    const nodes = [node({ usedVirtualCores: 2, availableVirtualCores: 6 })];
    expect((await withScheduler('default', fifo, nodes, { countVcores })).capacityMb).toBe(mb);
  });

  test("are listed again only when the cluster's size changes", async () => {
    const { resourceManager } = testCluster();
    onGet(rm1, '/ws/v1/cluster/scheduler')
      .thrice()
      .reply(200, { scheduler: { schedulerInfo: fifo } });
    onGet(rm1, '/ws/v1/cluster/metrics').twice().reply(200, metrics);
    onGet(rm1, '/ws/v1/cluster/metrics').reply(200, { clusterMetrics: { totalMB: 0, activeNodes: 0 } });
    onGet(rm1, '/ws/v1/cluster/nodes').reply(200, { nodes: { node: [node()] } });
    onGet(rm1, '/ws/v1/cluster/nodes').reply(200, { nodes: null });
    for (const nodes of [1, 1, 0]) expect((await resourceManager.capacity('default')).nodes).toBe(nodes);
  });
});
