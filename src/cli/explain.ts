import type { Command } from 'commander';
import { InputError } from '../errors.ts';
import { printable } from '../report/format.ts';
import { sql, type Store } from '../store/database.ts';
import { printResult } from './command.ts';
import { findJob, type TargetOptions, withTarget } from './target.ts';
import { openWorkspace } from './workspace.ts';

interface Explanation {
  job: string;
  place: string;
  after: string[];
  times: string;
  reduces: number;
  reducesReason?: string;
  slowStart?: number;
}

export function define(command: Command): void {
  withTarget(command, '<job>')
    .option('--batch <batch>', 'explain a fresh plan of this batch, not a run that is queued or over')
    .action(async (text: string, options: TargetOptions & { batch?: string }) => {
      const explanation = options.batch
        ? await fromFreshPlan(text, options.batch, options)
        : await fromRun(text, options);
      printResult(options, explanation, () => formatExplanation(explanation));
    });
}

async function fromRun(text: string, options: TargetOptions): Promise<Explanation> {
  const { db } = openWorkspace(options);
  const found = await findJob(db, text, options).catch((error: unknown) => {
    throw error instanceof InputError
      ? new InputError(`${error.message}, or add --batch for a batch that is not queued`)
      : error;
  });
  const { id, key, plan, firstPlan, state } = found.job;
  if (!plan) throw new InputError(`${key} has not been planned: it is ${state}; add --batch to plan it now`);
  const { basis: times, shape, reducesReason, slowStart } = plan;
  const replanned =
    firstPlan && firstPlan.placeReason !== plan.placeReason ? ', among the jobs left when it was last planned' : '';
  const place = plan.placeReason.replace(':', `${replanned}:`);
  return { job: key, place, after: edgesOf(db, id), times, reduces: shape.reduces.tasks, reducesReason, slowStart };
}

function edgesOf(db: Store, jobId: number): string[] {
  const text =
    "SELECT name || coalesce(' (' || edges.reason || ')', '') FROM edges JOIN jobs ON id = afterId WHERE jobId = ?";
  return sql<string>(db, text).pluck().all(jobId);
}

async function fromFreshPlan(name: string, batch: string, options: TargetOptions): Promise<Explanation> {
  const preview = await (await import('./plan.ts')).previewOf(batch, options);
  const job = preview.jobs.find((other) => other.name === name || `${preview.batch}/${other.name}` === name);
  if (!job) throw new InputError(`${preview.batch} has no job "${name}"`);
  const { placeReason: place, after, basis: times, reduces, reducesReason, slowStart } = job;
  return { job: `${preview.batch}/${job.name}`, place, after, times, reduces, reducesReason, slowStart };
}

function formatExplanation({ job, place, after, times, reduces, reducesReason, slowStart }: Explanation): string {
  const lines = [
    job,
    `Place ${place}.`,
    after.length > 0 && `Comes after ${after.join(', ')}.`,
    `Times: ${times}.`,
    reducesReason && `Reducers: ${reduces}; ${reducesReason}.`,
    slowStart !== undefined && `Its reducers start once ${Math.round(slowStart * 100)}% of its maps are done.`,
  ];
  return lines
    .filter((line) => typeof line === 'string')
    .map(printable)
    .join('\n');
}
