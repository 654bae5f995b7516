import { readHadoopWords } from '../batch/hadoop-words.ts';
import type { JobSettings, ResolvedBatch, ResolvedJob } from '../batch/types.ts';
import type { PastRun } from '../profiling/past-run.ts';
import { spreadOfCounts } from '../tuning/spread.ts';
import type { SignatureSample } from '../tuning/types.ts';
import { redirectedWords } from './redirect.ts';

export interface Calibration {
  batch: ResolvedBatch;
  job: ResolvedJob;
  tuned: SignatureSample['tuned'];
  counts: number[];
  repeats: number;
  /** A directory of this calibration's own. */
  scratch: string;
  lastRun?: PastRun;
}

const defaultTrials = 6;
/** On a large cluster, a trial with one task could take days and teach nothing. */
const widestRange = 32;

export function defaultCounts(containers: number, { minReduces, maxReduces = Infinity }: JobSettings): number[] {
  const most = Math.max(minReduces ?? 1, Math.min(containers, maxReduces));
  return spreadOfCounts(minReduces ?? Math.ceil(most / widestRange), most, defaultTrials);
}

/**
 * A chain of trials, each followed by the removal of what it wrote. The largest count goes first: a small one is the
 * likeliest to fail, and by then the others have been measured.
 */
export function trialBatch(calibration: Calibration): ResolvedBatch {
  const { batch, job, tuned, counts, repeats, scratch, lastRun } = calibration;
  const steps = Array.from({ length: repeats }, () => counts.toSorted((left, right) => right - left))
    .flat()
    .flatMap((count, index): ResolvedJob[] => {
      const name = `${index + 1}-with-${count}-${tuned}`;
      const words = redirectedWords(job, `${scratch}/${name}`, lastRun?.outputPaths);
      const trial = { ...job, name, step: { kind: 'command' as const, words }, outputs: [], retries: 0 };
      const setting =
        tuned === 'maps'
          ? { maps: count, reduces: job.reduces === 'auto' ? undefined : job.reduces }
          : { reduces: count };
      return [
        { ...trial, ...setting, waitFor: [], deadlineAt: undefined },
        removal(job, scratch, `${index + 1}-clean-up`),
      ];
    });
  const jobs = steps.map((step, index) => ({
    ...step,
    after: steps.slice(Math.max(0, index - 1), index).map(({ name }) => name),
  }));
  const name = `calibrate.${batch.name}.${job.name.replaceAll('/', '.')}`;
  return { name, date: batch.date, timezone: batch.timezone, order: 'fifo', objective: batch.objective, jobs };
}

/** Runs as the job does, so that it sees the same file system as the same user. */
function removal({ step, env, cwd }: ResolvedJob, scratch: string, name: string): ResolvedJob {
  const typed = step.kind === 'command' ? step.words : [];
  const configIndex = readHadoopWords(typed)?.configIndex;
  const launcher = (typed[0] ?? '').replace(/[^/]*$/, 'hadoop');
  const config = configIndex === undefined ? [] : typed.slice(configIndex, configIndex + 2);
  const words = [launcher, ...config, 'fs', '-rm', '-r', '-f', '-skipTrash', '--', scratch];
  return {
    name,
    step: { kind: 'command', words },
    env,
    cwd,
    after: [],
    inputs: [],
    outputs: [],
    waitFor: [],
    retries: 2,
    retryDelaySeconds: 5,
  };
}
