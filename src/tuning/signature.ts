import { groupBy } from '../collections.ts';
import { type Curve, curveOf, extendedSecondsAt, fitCurve } from './curve.ts';
import { behavesDifferently, isTimed, sizeRatio } from './evidence.ts';
import { recommend } from './recommend.ts';
import type { ObservedRun, Sample, SignatureSample } from './types.ts';

export interface SizedCurve {
  inputBytes?: number;
  curve: Curve;
}

/** A signature at one input size. */
export interface Match {
  efficient: number;
  fast: number;
  /** The fit's a: the seconds of work that tasks share. */
  workSeconds: number;
  secondsAt: (tasks: number) => number;
}

const sameSizeRatio = 1.1;
const sameClusterRatio = 1.25;
/** Beyond the sizes measured, a count is at most doubled or halved. */
const mostCountScaling = 2;

/** Whether two input sizes count as one. Unknown is a size of its own. */
export function isSameSize(left = 0, right = 0): boolean {
  return Math.max(left, right) <= Math.min(left, right) * sameSizeRatio;
}

/** One curve for each input size, smallest first. Samples of unknown size come before all. */
export function curvesBySize(samples: Sample[]): SizedCurve[] {
  const groups: { inputBytes?: number; members: Sample[] }[] = [];
  for (const sample of samples.toSorted((left, right) => (left.inputBytes ?? 0) - (right.inputBytes ?? 0))) {
    const group = groups.at(-1);
    if (group && isSameSize(sample.inputBytes, group.inputBytes)) group.members.push(sample);
    else groups.push({ inputBytes: sample.inputBytes || undefined, members: [sample] });
  }
  return groups.map(({ inputBytes, members }) => ({ inputBytes, curve: curveOf(members) }));
}

/** Between two sizes the counts are interpolated. With no size to go by, the unsized curve or else the largest is used. */
export function matchSignature(samples: Sample[], inputBytes?: number): Match | undefined {
  const all = curvesBySize(samples);
  // A lone count says nothing about the others, so it yields to any real curve.
  const curves = all.some(({ curve }) => curve.length > 1) ? all.filter(({ curve }) => curve.length > 1) : all;
  const sized = curves.filter((each) => each.inputBytes);
  if (!inputBytes || sized.length === 0) {
    const chosen = curves.find((each) => !each.inputBytes) ?? curves.at(-1);
    return chosen && scaled(chosen.curve, 1);
  }
  const below = sized.findLast((each) => sizeRatio(inputBytes, each.inputBytes) >= 1);
  const above = sized.find((each) => sizeRatio(inputBytes, each.inputBytes) < 1);
  if (below && above) {
    const share =
      Math.log(sizeRatio(inputBytes, below.inputBytes)) / Math.log(sizeRatio(above.inputBytes, below.inputBytes));
    return between(scaled(below.curve, 1), scaled(above.curve, 1), share);
  }
  const nearest = below ?? above;
  return nearest && scaled(nearest.curve, sizeRatio(inputBytes, nearest.inputBytes));
}

/** Work grows with the input, and a trade-off point with the square root of the work. */
function scaled(curve: Curve, ratio: number): Match {
  const { efficient, fast } = recommend(curve);
  const work = Math.max(0, fitCurve(curve).a);
  const unchanged = work === 0 || isSameSize(ratio, 1);
  const factor = unchanged ? 1 : Math.min(Math.max(Math.sqrt(ratio), 1 / mostCountScaling), mostCountScaling);
  const count = (tasks: number): number => Math.max(1, Math.round(tasks * factor));
  return {
    efficient: count(efficient),
    fast: count(fast),
    workSeconds: work * ratio,
    secondsAt: (tasks) => {
      const seconds = extendedSecondsAt(curve, tasks);
      return seconds + Math.min(work / tasks, seconds) * (ratio - 1);
    },
  };
}

function between(small: Match, large: Match, share: number): Match {
  const mix = (low: number, high: number): number => low ** (1 - share) * high ** share;
  return {
    efficient: Math.round(mix(small.efficient, large.efficient)),
    fast: Math.round(mix(small.fast, large.fast)),
    workSeconds: mix(small.workSeconds, large.workSeconds),
    secondsAt: (tasks) => mix(small.secondsAt(tasks), large.secondsAt(tasks)),
  };
}

/** The samples that still describe the job and, when none does, why. `runs` are newest first. */
export function freshSamples(
  samples: SignatureSample[],
  runs: ObservedRun[],
  clusterMb?: number,
): { fresh: SignatureSample[]; stale?: string } {
  if (samples.length === 0) return { fresh: [] };
  const here = samples.filter((sample) => {
    const ratio = sizeRatio(clusterMb, sample.clusterMb);
    return Math.max(ratio, 1 / ratio) <= sameClusterRatio;
  });
  if (here.length === 0) return { fresh: [], stale: 'the cluster has changed size' };
  const recordings = [...groupBy(here, (sample) => sample.recordedAt)]
    .filter(([recordedAt, members]) => !jobChanged(members, recordedAt, runs.filter(isTimed)))
    .sort(([left], [right]) => right - left)
    .map(([, members]) => members);
  const [latest] = recordings;
  if (!latest) return { fresh: [], stale: 'the job behaves differently' };
  // Samples of no stated size would otherwise be passed over for older ones that have one.
  return { fresh: latest.some((sample) => sample.inputBytes) ? recordings.flat() : latest };
}

function jobChanged(samples: Sample[], recordedAt: number, [newest, ...older]: ObservedRun[]): boolean {
  if (!newest || newest.finishedAt <= recordedAt) return false;
  const distance = (run: ObservedRun): number => Math.abs(run.finishedAt - recordedAt);
  const nearest = older.toSorted((left, right) => distance(left) - distance(right));
  const baselines = [nearest[0], nearest.find((run) => run.reduces.tasks === newest.reduces.tasks)];
  if (baselines.some((run) => run && behavesDifferently(newest, run))) return true;
  // With no run to compare, a reducer that takes twice what the whole job should is proof enough.
  const wholeJob = matchSignature(samples, newest.inputBytes)?.secondsAt(newest.reduces.tasks) ?? Infinity;
  return newest.reduces.meanSeconds > 2 * wholeJob;
}
