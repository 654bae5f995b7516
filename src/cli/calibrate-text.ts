import { maskStep } from '../batch/secrets.ts';
import type { ResolvedBatch } from '../batch/types.ts';
import { gbHoursOf, type Trial } from '../calibration/results.ts';
import type { Calibration } from '../calibration/trials.ts';
import { formatDuration, plural, printable } from '../report/format.ts';
import { curveOf } from '../tuning/curve.ts';
import { fittedCurve, type FittedCurve } from '../tuning/fit-report.ts';
import type { SignatureSample } from '../tuning/types.ts';
import { curveTable, describeFit } from './fit-text.ts';

export type Outcome = Partial<FittedCurve> & {
  job: string;
  tuned?: SignatureSample['tuned'];
  saved: boolean;
  gbHours: number;
  problems: string[];
  notes: string[];
};

export function describeIntent(
  { job, counts, repeats, tuned, scratch, lastRun }: Calibration,
  trials: ResolvedBatch,
): string {
  const runs = counts.length * repeats;
  const taskSeconds =
    lastRun && lastRun.maps.tasks * lastRun.maps.meanSeconds + lastRun.reduces.tasks * lastRun.reduces.meanSeconds;
  return [
    `${job.name} will run ${plural(runs, 'time')}, one after another, with ${counts.join(', ')} ${tuned}.`,
    `Trials write to ${scratch}, which is removed after each. The first is:`,
    ...trials.jobs.slice(0, 1).map((trial) => `  ${maskStep(trial.step)}`),
    ...(taskSeconds
      ? [`Going by its last run, that is about ${formatDuration(runs * taskSeconds)} of container time.`]
      : []),
  ]
    .map(printable)
    .join('\n');
}

export function describeTrial(trials: Trial[], index: number): string | undefined {
  const trial = trials[index];
  if (!trial?.seconds) return undefined;
  const cost = gbHoursOf(trials.slice(0, index + 1)).toFixed(2);
  return `trial ${index + 1} of ${trials.length}: ${trial.tasks} ${trial.tuned} took ${formatDuration(trial.seconds)}; ${cost} GB-hours so far`;
}

export function outcomeOf(job: string, trials: Trial[], samples: SignatureSample[], isClean: boolean): Outcome {
  const objection = trials.find((trial) => trial.objection)?.objection;
  const stopped = trials.find((trial) => !trial.seconds)?.job;
  const problems = [
    objection && `The count cannot be tuned: ${objection}.`,
    stopped &&
      !objection &&
      `A trial gave no time (${stopped.reason ?? stopped.state}). See: warpbeam logs ${stopped.runId}/${stopped.name}`,
    !isClean && 'The scratch directory is not yet removed. See: warpbeam status',
  ];
  const notes = [
    trials.some((trial) => trial.shared) && 'Other jobs were on the cluster, so some times may be too long.',
    trials.some((trial) => trial.seconds && !trial.record) && 'JobHistory did not confirm every count.',
  ];
  return {
    job,
    tuned: trials[0]?.tuned,
    saved: samples.length > 0,
    ...(samples.length > 0 && fittedCurve(curveOf(samples))),
    gbHours: gbHoursOf(trials),
    problems: problems.filter((line) => typeof line === 'string'),
    notes: notes.filter((line) => typeof line === 'string'),
  };
}

export function describeOutcome(outcome: Outcome): string {
  const remarks = [...outcome.problems, ...outcome.notes].map(printable);
  if (!outcome.saved) return [...remarks, 'No signature was saved.'].join('\n');
  const fitted = outcome as FittedCurve;
  const use =
    outcome.tuned === 'maps'
      ? `To use it, add -Dmapreduce.job.maps=${fitted.recommended} to the job.`
      : 'It is used once the job has `reduces: auto`.';
  const saved = `Saved as the signature of ${printable(outcome.job)}, at a cost of ${outcome.gbHours.toFixed(2)} GB-hours. ${use}`;
  return [curveTable(fitted), '', describeFit(fitted), '', ...remarks, saved].join('\n');
}
