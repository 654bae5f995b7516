import type { PlanJob, Pool } from './types.ts';
import { Application } from './yarn/application.ts';
import { isShellStep, leadSeconds, lookAheadSeconds, usableMb } from './yarn/pool.ts';

/** A client with no application after this long, or after five usual starts, no longer holds others back. */
const clientPatienceSeconds = 20;
/** Nor does an application that has waited this long for its ApplicationMaster with none of ours running. */
const acceptedPatienceSeconds = 300;

/**
 * Whether `next`, the first ready job in the plan, should be launched now. `live` is released and unfinished. `awaited`
 * is planned before `next` and will be ready in a moment.
 */
export function shouldRelease(live: PlanJob[], next: PlanJob, pool: Pool, awaited: PlanJob[] = []): boolean {
  if (live.length >= pool.maxRunning) return false;
  const applications = live.filter((job) => !isShellStep(job)).map((job) => Application.of(job, pool));
  const anyRunning = applications.some(({ stage }) => stage === 'running');
  const patience = Math.max(clientPatienceSeconds, 5 * pool.overheads.clientSeconds);
  const counts = ({ stage, stageAt }: Application): boolean => {
    if (stage === 'client') return -stageAt < patience;
    if (stage === 'accepted') return anyRunning || -stageAt < acceptedPatienceSeconds;
    return stage === 'running';
  };
  const progress = { stage: 'client', secondsInStage: headStartSeconds(pool) } as const;
  const placesKept = awaited.map((job) => Application.of({ ...job, progress }, pool));
  return isDue([...applications.filter(counts), ...placesKept], next, pool, 0);
}

/** Whether a live job will have no task left in about the time that another takes to start. */
export function isAboutToEnd(job: PlanJob, pool: Pool): boolean {
  if (job.guessed || !job.progress) return false;
  const { stage, secondsInStage } = job.progress;
  const lead = leadSeconds(pool);
  if (stage === 'ending' || isShellStep(job)) return Math.abs((job.offClusterSeconds ?? 0) - secondsInStage) <= lead;
  const { maps, reduces } = Application.of(job, pool);
  const last = reduces.total > 0 ? reduces : maps;
  const isInLastWave = stage === 'running' && last.waiting === 0 && (last === maps || maps.done === maps.total);
  return isInLastWave && last.seconds * (1 - last.elapsedShare) + (job.offClusterSeconds ?? 0) <= lead;
}

/** A client's head start over one that overlaps it. It usually keeps their order, and it spreads the load. */
export function headStartSeconds(pool: Pool): number {
  return pool.overheads.clientSeconds / 3;
}

/**
 * The rule that the dispatcher and the simulator share. A job is due when the pool will have room for it by the time
 * that it can ask, and when it cannot take an application id ahead of a job that it would then hold up.
 */
export function isDue(applications: Application[], next: PlanJob, pool: Pool, now: number): boolean {
  if (applications.length === 0 || isShellStep(next)) return true;
  const lookAhead = lookAheadSeconds(pool);
  let roomMb = usableMb(pool) - (next.masterMb ?? pool.masterMb);
  let overlaps = false;
  for (const application of applications) {
    if (application.stage === 'client') {
      if (!next.pace || now < application.stageAt + headStartSeconds(pool)) return false;
      overlaps = true;
    }
    // Between two jobs of unknown size there is no order worth keeping.
    if (!(next.guessed && application.job.guessed)) roomMb -= application.demandMb(lookAhead);
  }
  const mapMb = next.maps.containerMb ?? pool.containerMb;
  if (overlaps && !next.guessed) return roomMb >= Math.min(next.maps.tasks, next.maps.runningLimit || Infinity) * mapMb;
  return next.pace === 'early' || roomMb >= mapMb || applications.every(({ job }) => job.guessed && next.guessed);
}
