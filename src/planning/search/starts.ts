import { sortedBy, type Order } from '../graph.ts';
import { mkJr } from '../johnson.ts';
import { largest } from '../numbers.ts';
import { completeOrder, type Problem } from './problem.ts';

/** Least work for its weight first. A job goes sooner if it and a chain that waits for it make a better bargain. */
function smallestFirst({ jobs, graph, open }: Problem, sizeOf: (job: number) => number): Order {
  const bargains = graph.fromChildren<{ size: number; weight: number }>((job, chains) => {
    const own = { size: sizeOf(job), weight: Math.max(jobs[job]!.weight ?? 1, 1e-9) };
    return chains
      .map(({ size, weight }) => ({ size: size + own.size, weight: weight + own.weight }))
      .reduce((best, chain) => (chain.size / chain.weight < best.size / best.weight ? chain : best), own);
  });
  return sortedBy(open, (job) => bargains[job]!.size / bargains[job]!.weight);
}

/** Jobs that lead to a deadline go first, by the latest time at which they can start. */
function deadlinesFirst({ jobs, graph, aloneSeconds }: Problem, order: Order): Order {
  const latestStart = graph.fromChildren<number>(
    (job, starts) =>
      starts.reduce((a, b) => Math.min(a, b), jobs[job]!.deadlineSeconds ?? Number.MAX_VALUE) - aloneSeconds[job]!,
  );
  return sortedBy(order, (job) => latestStart[job]!);
}

/** The same order, except that no chain starts so late that it would end after `share` of the batch's least length. */
function startedInTime({ times }: Problem, order: Order, chains: number[], share: number): Order {
  const startAt: number[] = [];
  let [maps, reduces] = [0, 0];
  for (const job of order) {
    startAt[job] = Math.max(maps, reduces);
    maps += times.map[job]!;
    reduces += times.reduce[job]!;
  }
  const end = share * Math.max(maps, reduces, largest(chains));
  return sortedBy(order, (job) => Math.min(startAt[job]!, end - chains[job]!));
}

/** Orders worth searching from, the likeliest first, so that a large batch can stop part way. */
export function* startingOrders(problem: Problem): Generator<Order> {
  const { jobs, graph, open, times, aloneSeconds } = problem;
  const blend = (mapShare: number): Order =>
    smallestFirst(problem, (job) => mapShare * times.map[job]! + (1 - mapShare) * times.reduce[job]!);
  const bySize = blend(0.5);
  const chains = graph.chainSeconds((job) => aloneSeconds[job]!);
  const longestFirst = (order: Order): Order => sortedBy(order, (job) => -chains[job]!);
  // A chain is long for its size when it cannot fill the cluster. Started late, it would run on alone.
  const narrowFirst = (order: Order): Order =>
    sortedBy(order, (job) => times.map[job]! + times.reduce[job]! - chains[job]!);

  yield completeOrder(problem, bySize);
  if (jobs.some((job) => job.deadlineSeconds !== undefined)) {
    yield completeOrder(problem, deadlinesFirst(problem, bySize));
    const dueAt = (job: number): number => jobs[job]!.deadlineSeconds ?? Number.MAX_VALUE;
    yield completeOrder(problem, sortedBy(bySize, dueAt));
  }
  for (const share of [1, 0.85]) yield completeOrder(problem, startedInTime(problem, bySize, chains, share));
  for (let tail = 2; tail < 3 * open.length; tail *= 3) {
    const [small, large] = [bySize.slice(0, -tail), bySize.slice(-tail)];
    yield completeOrder(problem, [...small, ...mkJr(times, large)]);
    yield completeOrder(problem, [...small, ...narrowFirst(large)]);
  }
  yield completeOrder(problem, longestFirst(open));
  for (const mapShare of [0.8, 0.2, 0.97, 0.03]) yield completeOrder(problem, blend(mapShare));
}
