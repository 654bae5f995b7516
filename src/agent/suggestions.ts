import { footprintOf } from '../batch/suggest/footprint.ts';
import { Orderings, type Edge } from '../batch/suggest/orderings.ts';
import type { ResolvedBatch } from '../batch/types.ts';
import { groupBy } from '../collections.ts';
import { planBatch } from '../planning/plan.ts';
import type { OrderName, PlanJob, PlanRequest } from '../planning/types.ts';
import type { Store } from '../store/database.ts';
import { jobKey } from '../store/runs.ts';
import type { Connections } from './context.ts';
import { pastOf, pathOrder, type KnownJob } from './job-history.ts';
import { previewBatch } from './preview.ts';

/** Each saving takes a simulation of the whole batch. Those that do not fit in this time are not worked out. */
const pricingMs = 20_000;

export interface Suggestion extends Edge {
  /** Predicted, for dropping this edge alone, with the jobs released as listed. */
  savedSeconds?: number;
}

/** Finds the `after:` edges that history shows no reason for, and predicts the batch without them. */
export class Advisor {
  private constructor(
    readonly orderings: Orderings,
    /** The batch as it would be planned, with only the order that its paths call for. */
    private readonly request: PlanRequest,
  ) {}

  static async of(connections: Connections, batch: ResolvedBatch): Promise<Advisor> {
    const requests: PlanRequest[] = [];
    await previewBatch(connections, batch, (request) => {
      requests.push(request);
      return planBatch({ ...request, order: 'fifo' });
    });
    const known = batch.jobs.map((spec) => ({ key: jobKey(batch.name, spec.name), spec }));
    const orderings = new Orderings(known.map((job) => ({ ...job.spec, footprint: footprintIn(connections.db, job) })));

    const byName = new Map(known.map((job) => [job.spec.name, job]));
    const unordered = orderings.jobs
      .map(({ name }) => byName.get(name)!)
      .map(({ key, spec }) => ({ key, spec: { ...spec, after: [] } }));
    const byPaths = groupBy(pathOrder(connections.db, unordered), (edge) => edge.after);
    // A job's first request is the tuned one. A batch that spans queues is modelled in that of its first job.
    const modelled = new Map(requests.toReversed().flatMap(({ jobs }) => jobs.map((job) => [job.name, job])));
    const jobs = batch.jobs.map(({ name }): PlanJob => {
      return { ...modelled.get(name)!, notBeforeSeconds: 0, after: byPaths.get(name)?.map(({ before }) => before) };
    });
    return new Advisor(orderings, { ...requests[0]!, jobs });
  }

  makespanWithout(edges: Edge[], order: OrderName = this.request.order): number {
    const lists = this.orderings.without(edges);
    const jobs = this.request.jobs.map((job) => ({
      ...job,
      after: [...new Set([...lists.get(job.name)!, ...(job.after ?? [])])],
    }));
    return planBatch({ ...this.request, jobs, order }).makespanSeconds;
  }

  withSavings(edges: Edge[]): Suggestion[] {
    const [asItIs, until] = [this.makespanWithout([], 'fifo'), performance.now() + pricingMs];
    return edges.map((edge) =>
      performance.now() < until ? { ...edge, savedSeconds: asItIs - this.makespanWithout([edge], 'fifo') } : edge,
    );
  }
}

/** Counts the paths of all the nights that are kept, since a job may read some only once a week. */
function footprintIn(db: Store, job: KnownJob): ReturnType<typeof footprintOf> {
  const runs = pastOf(db, job).launches.flat();
  const all = (key: 'inputPaths' | 'outputPaths'): string[] => [...new Set(runs.flatMap((run) => run[key]))];
  return footprintOf(job.spec, runs.length ? { inputs: all('inputPaths'), outputs: all('outputPaths') } : undefined);
}
