import { basename } from 'node:path';
import type { Preview } from '../agent/preview.ts';
import type { Outcome } from '../planning/offline.ts';
import type { PlanJob } from '../planning/types.ts';
import type { FitReport } from '../tuning/fit-report.ts';
import { curveChart } from './curves.ts';
import { formatMoment } from './format-time.ts';
import type { Night } from './types.ts';
import type { Document } from './views/document.tsx';

export function reportDocument(night: Night): Document {
  return { kind: 'report', title: `report of ${formatMoment(night.generatedAt, night.timezone)}`, night };
}

export function planDocument(preview: Preview): Document {
  const { batch, date, policy, makespanSeconds, meanCompletionSeconds, lowerBoundSeconds } = preview;
  const listed = {
    name: 'as listed, untuned',
    makespanSeconds: preview.listedMakespanSeconds,
    meanCompletionSeconds: preview.listedMeanCompletionSeconds,
    jobs: [],
  };
  // Files get mailed, so the commands stay out.
  const jobs = preview.jobs.map((job) => ({ ...job, command: undefined, overlay: undefined }));
  const orders = [listed, { name: policy.order, makespanSeconds, meanCompletionSeconds, jobs }];
  const estimate = { notes: ['Nothing was submitted.'], lowerBoundSeconds, orders };
  return { kind: 'estimate', title: `plan of ${batch} for ${date}`, estimate };
}

export function simulationDocument(file: string, heading: string, workload: PlanJob[], outcomes: Outcome[]): Document {
  const given = new Map(workload.map(({ name, maps, after }) => [name, { maps: maps.tasks, after }]));
  const orders = outcomes.map(({ policy, makespanSeconds, meanCompletionSeconds, jobs }) => ({
    name: policy,
    makespanSeconds,
    meanCompletionSeconds,
    jobs: jobs.map((job) => ({ ...job, ...given.get(job.name)! })),
  }));
  const estimate = { notes: [heading], lowerBoundSeconds: outcomes[0]?.lowerBoundSeconds ?? 0, orders };
  return { kind: 'estimate', title: `simulation of ${basename(file)}`, estimate };
}

export function fitDocument(file: string, report: FitReport, description: string): Document {
  const curve = curveChart(basename(file), 'tasks', report, report.recommended, description.split('\n'));
  return { kind: 'fit', title: `fit of ${basename(file)}`, curve, comparison: report.comparison };
}
