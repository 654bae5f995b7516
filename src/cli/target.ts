import type { Command } from 'commander';
import { InputError } from '../errors.ts';
import type { Store } from '../store/database.ts';
import { jobsOfRun, selectJobs } from '../store/jobs.ts';
import type { Job, Run } from '../store/rows.ts';
import { getRun, selectRuns } from '../store/runs.ts';
import type { CommonOptions } from './command.ts';

export interface TargetOptions extends CommonOptions {
  date?: string;
}

/** A run, or one job of it. */
export interface Target {
  run: Run;
  jobs: Job[];
  isOneJob: boolean;
}

export function withTarget(command: Command, argument = '<target>'): Command {
  return command
    .argument(argument, 'BATCH, BATCH/JOB, JOB, or a run number, also as NUMBER/JOB')
    .option('--date <date>', 'the run for this date, not the current or latest one');
}

/** The run in progress comes first, then one that is queued, then the latest. */
const mostRelevant = 'runs.finishedAt IS NOT NULL, runs.finishedAt IS NULL AND admittedAt IS NULL, runs.id DESC';
const onDate = 'date = coalesce(@date, date)';

export async function findTarget(db: Store, text: string, options: TargetOptions): Promise<Target> {
  const date = options.date === undefined ? null : (await import('../batch/dates.ts')).parseDate(options.date);
  const runOf = (name: string): Run | undefined =>
    selectRuns(db, `WHERE batch = @name AND kind != 'command' AND ${onDate} ORDER BY ${mostRelevant} LIMIT 1`, {
      name,
      date,
    })[0] ?? (/^\d+$/.test(name) ? selectRuns(db, 'WHERE id = ?', Number(name))[0] : undefined);

  const run = runOf(text) ?? (/\.(ya?ml|json)$/i.test(text) ? await runOfFile(text, runOf) : undefined);
  if (run) return { run, jobs: jobsOfRun(db, run.id), isOneJob: false };

  const [, number, name] = /^(\d+)\/(.+)$/s.exec(text) ?? [];
  const jobWhere = (condition: string): Job[] =>
    selectJobs(db, `JOIN runs ON runs.id = runId WHERE ${condition} AND ${onDate} ORDER BY ${mostRelevant} LIMIT 500`, {
      text,
      date,
      number: Number(number ?? 0),
      name: name ?? '',
    });
  const byKey = jobWhere('(key = @text OR (runId = @number AND name = @name))');
  const matches = byKey.length > 0 ? byKey : jobWhere('name = @text');
  const keys = [...new Set(matches.map(({ key }) => key))];
  if (keys.length > 1) throw new InputError(`several batches have a job "${text}"; name one of ${keys.join(', ')}`);
  const [job] = matches;
  if (!job)
    throw new InputError(`no run or job is called "${text}"${date ? ` on ${date}` : ''}; see \`warpbeam status\``);
  return { run: getRun(db, job.runId), jobs: [job], isOneJob: true };
}

async function runOfFile(file: string, runOf: (name: string) => Run | undefined): Promise<Run | undefined> {
  const { loadBatch } = await import('../batch/load.ts');
  return runOf(loadBatch(file).name);
}

export async function findJob(db: Store, text: string, options: TargetOptions): Promise<{ run: Run; job: Job }> {
  const { run, jobs } = await findTarget(db, text, options);
  if (jobs.length > 1) throw new InputError(`${run.batch} has ${jobs.length} jobs; name one, as in ${jobs[0]!.key}`);
  return { run, job: jobs[0]! };
}
