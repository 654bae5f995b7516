import fc from 'fast-check';
import { Graph } from '../../src/planning/graph.ts';
import type { PlanJob, Pool } from '../../src/planning/types.ts';

export function job(
  name: string,
  maps: number,
  mapSeconds: number,
  reduces = 0,
  reduceSeconds = 0,
  rest: Partial<PlanJob> = {},
): PlanJob {
  return {
    name,
    maps: { tasks: maps, meanSeconds: mapSeconds },
    reduces: { tasks: reduces, meanSeconds: reduceSeconds },
    ...rest,
  };
}

export const shellStep = (name: string, seconds: number, rest: Partial<PlanJob> = {}) =>
  job(name, 0, 0, 0, 0, { offClusterSeconds: seconds, ...rest });

export const slotBatch = (jobs: PlanJob[], map: number, reduce: number) => ({
  jobs,
  graph: new Graph(jobs),
  slots: { map, reduce },
});

export const noDelays = {
  clientSeconds: 0,
  masterStartSeconds: 0,
  containerGapSeconds: 0,
  commitSeconds: 0,
  masterLingerSeconds: 0,
  shuffleBytesPerSecond: 1e6,
};
export const usualDelays = {
  ...noDelays,
  clientSeconds: 3,
  masterStartSeconds: 4,
  containerGapSeconds: 1,
  commitSeconds: 1,
  masterLingerSeconds: 5,
};

export function poolOf(containers: number, rest: Partial<Pool> = {}): Pool {
  return {
    capacityMb: containers * 1024,
    masterLimitMb: containers * 512,
    othersMb: 0,
    containerMb: 1024,
    masterMb: 1024,
    sharing: 'fifo',
    siteSlowStart: 1,
    maxRunning: 50,
    overheads: noDelays,
    ...rest,
  };
}

const upTo = (min: number, max: number) => fc.integer({ min, max });

/** Whole seconds, so that ties are common. With `linked`, a job may wait for ones listed before it. */
export function someJobs({ most = 5, tasks = 12, leastMaps = 1, linked = false } = {}) {
  const shape = fc.tuple(upTo(leastMaps, tasks), upTo(1, 30), upTo(0, tasks), upTo(1, 30), upTo(0, 3 * most));
  return fc
    .array(shape, { minLength: 1, maxLength: most, size: 'max' })
    .map((shapes) =>
      shapes.map(([maps, mapSeconds, reduces, reduceSeconds, parent], index) =>
        job(
          `j${index}`,
          maps,
          mapSeconds,
          reduces,
          reduceSeconds,
          linked && parent < index ? { after: [`j${parent}`] } : {},
        ),
      ),
    );
}

export const someSlotBatch = (options?: Parameters<typeof someJobs>[0]) =>
  fc.tuple(someJobs(options), upTo(1, 6), upTo(1, 6)).map((parts) => slotBatch(...parts));

export function forAll<Value>(values: fc.Arbitrary<Value>, check: (value: Value) => void, numRuns = 100) {
  fc.assert(
    fc.property(values, (value) => void check(value)),
    { seed: 7, numRuns },
  );
}

export function everyOrder(items: number[]): number[][] {
  if (items.length <= 1) return [items];
  return items.flatMap((item) => everyOrder(items.filter((other) => other !== item)).map((rest) => [item, ...rest]));
}
