import { groupBy } from '../collections.ts';
import { fittedCurve, type FittedCurve } from './fit-report.ts';
import { curvesBySize, freshSamples, isSameSize } from './signature.ts';
import type { ObservedRun, SignatureSample } from './types.ts';

/** One curve of a signature. */
export interface Summary extends FittedCurve, Pick<SignatureSample, 'job' | 'tuned' | 'inputBytes'> {
  /** Why it is no longer used. */
  stale?: string;
}

/** A line for each kind of task and input size among one job's samples. */
export function summarise(samples: SignatureSample[], runs: ObservedRun[], clusterMb?: number): Summary[] {
  const job = samples[0]?.job ?? '';
  return [...groupBy(samples, (sample) => sample.tuned)].flatMap(([tuned, ofKind]) => {
    const { fresh } = freshSamples(ofKind, runs, clusterMb);
    return curvesBySize(ofKind).map(({ inputBytes, curve }) => {
      const ofSize = (sample: SignatureSample): boolean => isSameSize(sample.inputBytes, inputBytes);
      const stale = fresh.some(ofSize)
        ? undefined
        : (freshSamples(ofKind.filter(ofSize), runs, clusterMb).stale ?? 'newer samples with no size are used');
      return { job, tuned, inputBytes, stale, ...fittedCurve(curve) };
    });
  });
}
