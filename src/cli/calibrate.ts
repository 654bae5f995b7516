import type { Command } from 'commander';
import { createInterface } from 'node:readline/promises';
import { connect } from '../agent/connect.ts';
import type { Connections } from '../agent/context.ts';
import { cleanUpRun, concludeCalibration } from '../calibration/conclude.ts';
import { prepareCalibration, type Wishes } from '../calibration/prepare.ts';
import { trialsOf } from '../calibration/results.ts';
import { trialBatch } from '../calibration/trials.ts';
import type { ResolvedBatch, ResolvedJob } from '../batch/types.ts';
import type { Config } from '../config/types.ts';
import { InputError } from '../errors.ts';
import { didYouMean, quoted } from '../input/suggest.ts';
import { parseChoice, parseInteger } from '../input/values.ts';
import { limits } from '../limits.ts';
import { beginCalibration, openCalibration } from '../store/calibrations.ts';
import { jobsOfRun } from '../store/jobs.ts';
import type { Run } from '../store/rows.ts';
import { allSucceeded, countStates, jobKey } from '../store/runs.ts';
import { cancelJobs } from '../store/steering.ts';
import { batchFrom, type BatchOptions } from './batch-options.ts';
import { describeIntent, describeOutcome, describeTrial, outcomeOf } from './calibrate-text.ts';
import { printResult } from './command.ts';
import { awaitRun } from './follow-run.ts';
import { optionValue } from './option-value.ts';
import { openWorkspace } from './workspace.ts';

interface Options extends BatchOptions, Wishes {
  yes?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<batch/job>', 'a job of a configured batch, or of a file as in night.yaml/sort')
    .option(
      '--counts <list>',
      'such as 2,8,32; by default six, up to the containers of the queue',
      optionValue(parseCounts),
    )
    .option(
      '--repeats <count>',
      'runs of each count',
      optionValue((text) => parseInteger(text, { min: 1, max: 10 })),
      1,
    )
    .option('--tune <kind>', 'reduces, or maps for a generator', (text) =>
      parseChoice(text, ['reduces', 'maps'], 'kind of task'),
    )
    .option('--scratch <directory>', "where trials write; the launch user's HDFS home by default")
    .option('--date <date>', 'the value of {date}, for a day whose input exists; today by default')
    .option('--yes', 'confirm that the job has no effect but its declared outputs')
    .action(calibrate);
}

function parseCounts(text: string): number[] {
  const counts = new Set(
    text
      .trim()
      .split(/[\s,;]+/)
      .map((count) => parseInteger(count, { min: 1, max: limits.tasksPerJob })),
  );
  if (counts.size < 2 || counts.size > 100) throw new InputError('give 2 to 100 different counts, as in 2,8,32');
  return [...counts];
}

async function calibrate(target: string, options: Options): Promise<void> {
  const { db, config } = openWorkspace(options);
  const { batch, job } = findJob(config, target, options);
  const key = jobKey(batch.name, job.name);
  const connections = connect(db, config);
  const earlier = openCalibration(db, key);
  if (earlier)
    console.error(`Resuming the calibration that is run ${earlier.id}, with the settings that it began with.`);
  const run = earlier ?? beginCalibration(db, key, await confirmedTrials(connections, batch, job, options));

  if ((await followTrials(connections, run)) === 'interrupted') {
    console.error(`The same command resumes. To give up, first run \`warpbeam cancel ${run.id}\`.`);
    process.exitCode = 130;
    return;
  }
  const { trials, samples } = await concludeCalibration(connections, key, run);
  const cleanUp = cleanUpRun(db, run);
  const outcome = outcomeOf(key, trials, samples, !cleanUp || allSucceeded(countStates(db, cleanUp.id)));
  printResult(options, outcome, () => describeOutcome(outcome));
  if (outcome.problems.length > 0) process.exitCode = 1;
}

function findJob(config: Config, target: string, options: Options): { batch: ResolvedBatch; job: ResolvedJob } {
  const [, batchName, name] = /^(.*?\.ya?ml)\/(.+)$/i.exec(target) ?? /^([^/]+)\/(.+)$/.exec(target) ?? [];
  if (!batchName || !name) throw new InputError(`${quoted(target)} names no job; write BATCH/JOB or FILE.yaml/JOB`);
  const batch = batchFrom(config, batchName, options);
  const job = batch.jobs.find((each) => each.name === name);
  if (job) return { batch, job };
  const hint = didYouMean(
    name,
    batch.jobs.map((each) => each.name),
  );
  throw new InputError(`${batch.name} has no job ${quoted(name)}${hint ? `; ${hint}` : ''}`);
}

async function confirmedTrials(
  connections: Connections,
  batch: ResolvedBatch,
  job: ResolvedJob,
  options: Options,
): Promise<ResolvedBatch> {
  const calibration = await prepareCalibration(connections, batch, job, options).finally(() =>
    connections.launcher.close(),
  );
  const trials = trialBatch(calibration);
  console.error(describeIntent(calibration, trials));
  if (options.yes || (await operatorConfirms())) return trials;
  throw new InputError('nothing was run. If the job has no effect but its declared outputs, confirm with --yes');
}

async function operatorConfirms(): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const question = 'Does this job change nothing but its declared outputs: no table, side file or message? [y/N] ';
  const answer = await terminal.question(question).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

/** Tells each trial's time and the cost so far, and stops at the first sign that the count is not obeyed. */
function followTrials(connections: Connections, run: Run): ReturnType<typeof awaitRun> {
  const { db } = connections;
  const remarks = (): string[] => {
    const trials = trialsOf(db, run.id);
    if (trials.some((trial) => trial.objection)) {
      cancelJobs(
        db,
        jobsOfRun(db, run.id).filter((job) => job.finishedAt === undefined),
      );
    }
    return trials.flatMap((_, index) => describeTrial(trials, index) ?? []);
  };
  const isWindingUp = (): boolean => {
    const cleanUp = cleanUpRun(db, run);
    return cleanUp !== undefined && cleanUp.finishedAt === undefined;
  };
  return awaitRun(connections, run.id, { remarks, isWindingUp });
}
