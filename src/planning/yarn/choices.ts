import { sortedBy } from '../graph.ts';
import { workSeconds } from '../johnson.ts';
import { pick, type Random } from '../random.ts';
import type { Choices } from '../search/problem.ts';
import type { Phase, PlanJob, Pool } from '../types.ts';
import { copySeconds, isShellStep, usableMb } from './pool.ts';
import type { YarnBatch } from './simulation.ts';

/** A shuffle is large when copying takes a reducer this long, and is this share of the job's time. */
const largeShuffle = { seconds: 5, share: 0.1 };
/** What a choice must gain for the whole batch, as a share of the objective, to be worth making. */
const price = { moreReducers: 0.003, earlyRelease: 0.003, unusualSlowStart: 0.003, mapLimit: 0.02 };

function mayChooseSlowStart(job: PlanJob, pool: Pool): boolean {
  if (job.slowStart !== undefined || job.shuffleBytes === undefined || job.reduces.tasks === 0) return false;
  const containers = usableMb(pool) / (job.maps.containerMb ?? pool.containerMb);
  const mapSeconds = Math.max(workSeconds(job.maps) / containers, job.maps.meanSeconds);
  const copying = copySeconds(job, pool);
  return copying < Math.max(largeShuffle.seconds, largeShuffle.share * (mapSeconds + job.reduces.meanSeconds));
}

/** Under FIFO a wide job takes every container that falls free, so a chain's next job waits for all of its maps. */
function jobToLimit({ jobs, graph, pool }: YarnBatch): number | undefined {
  if (pool.sharing !== 'fifo' || !graph.hasEdges) return undefined;
  const isWideLeaf = (index: number): boolean => {
    const { maps, mayLimitMaps = false } = jobs[index]!;
    return mayLimitMaps && maps.tasks > containersFor(maps, pool) && graph.children[index]!.length === 0;
  };
  return sortedBy([...jobs.keys()].filter(isWideLeaf), (index) => -workSeconds(jobs[index]!.maps))[0];
}

function containersFor({ containerMb }: Phase, pool: Pool): number {
  return pool.capacityMb / (containerMb ?? pool.containerMb);
}

/** Half the pool and no less, so that the maps take at most twice as long if the job turns out to run alone. */
function withLimitedMaps(job: PlanJob, pool: Pool): PlanJob {
  return { ...job, maps: { ...job.maps, runningLimit: Math.ceil(containersFor(job.maps, pool) / 2) } };
}

/** What `auto` may set for each job besides its place: slow start, reducers, pace and a limit on running maps. */
export function yarnChoices(batch: YarnBatch): Choices {
  const { jobs, pool } = batch;
  const isOpen = (job: PlanJob): boolean => !job.progress && !isShellStep(job);
  const freeSlowStart = jobs.map((job) => mayChooseSlowStart(job, pool));
  const preset = (
    slowStartOf: (job: PlanJob) => number | undefined,
    change?: (job: PlanJob) => Partial<PlanJob>,
  ): PlanJob[] =>
    jobs.map((job, index) => {
      if (!isOpen(job)) return job;
      const slowStart = freeSlowStart[index] ? slowStartOf(job) : job.slowStart;
      return { ...job, slowStart, pace: 'overlap', ...change?.(job) };
    });
  const late = (): number => 1;
  // A short job's reducers are best started beside its maps: they wait little, and are ready when the maps end.
  const atOnceIfShort = (job: PlanJob): number =>
    job.maps.meanSeconds < 4 * pool.overheads.masterStartSeconds &&
    (job.maps.tasks + job.reduces.tasks) * pool.containerMb < usableMb(pool) / 4
      ? 0
      : 1;
  const presets = [
    preset(atOnceIfShort),
    preset(late),
    preset(() => undefined),
    preset(late, () => ({ pace: 'early' })),
  ];
  if (jobs.some((job) => job.reduceChoices?.length)) {
    presets.push(preset(late, (job) => ({ reduces: job.reduceChoices?.at(-1) ?? job.reduces })));
  }
  const wide = jobToLimit(batch);
  const limitedPresets =
    wide === undefined ? [] : [presets.map((settings) => settings.with(wide, withLimitedMaps(settings[wide]!, pool)))];

  function vary(index: number, job: PlanJob, random: Random): PlanJob {
    const listed = jobs[index]!;
    if (!isOpen(listed)) return job;
    const draw = random();
    if (draw < 0.4 && listed.reduceChoices?.length) {
      return { ...job, reduces: pick([listed.reduces, ...listed.reduceChoices], random) };
    }
    if (draw < 0.75 && freeSlowStart[index]) return { ...job, slowStart: pick([0, 0.5, 0.8, 1, 1], random) };
    return { ...job, pace: job.pace === 'overlap' ? 'early' : 'overlap' };
  }

  function priceOf(job: PlanJob, index: number): number {
    const { maps, reduces, reduceChoices, slowStart } = jobs[index]!;
    // Early reducers that the model finds free hold containers for real, as soon as the maps run late.
    const isUsual =
      job.slowStart === slowStart || job.slowStart === 1 || job.slowStart === presets[0]![index]!.slowStart;
    const steps = job.reduces === reduces ? 0 : 1 + reduceChoices!.indexOf(job.reduces) / reduceChoices!.length;
    return (
      steps * price.moreReducers +
      (job.pace === 'early' ? price.earlyRelease : 0) +
      (job.maps === maps ? 0 : price.mapLimit) +
      (isUsual ? 0 : price.unusualSlowStart)
    );
  }

  return { searches: [presets, ...limitedPresets], vary, priceOf };
}
