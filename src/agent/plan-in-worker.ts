import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../package-path.ts';
import type { Plan, PlanRequest } from '../planning/types.ts';

/** A search can take seconds, so it has a thread of its own, whose memory goes when it ends. */
export async function planInWorker(request: PlanRequest): Promise<Plan> {
  const worker = new Worker(packagePath('dist/plan-worker.js'), {
    workerData: request,
    resourceLimits: { maxYoungGenerationSizeMb: 6 },
  });
  const [plan] = (await once(worker, 'message')) as [Plan];
  return plan;
}
