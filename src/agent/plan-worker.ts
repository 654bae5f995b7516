import { parentPort, workerData } from 'node:worker_threads';
import { planBatch } from '../planning/plan.ts';
import type { PlanRequest } from '../planning/types.ts';

parentPort?.postMessage(planBatch(workerData as PlanRequest));
