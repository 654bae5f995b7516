import type { JobShape, Pool } from '../types.ts';

/** Other tenants come and go, so a queue that they fill is still expected to yield this much. */
const leastShare = 0.1;

export function usableMb(pool: Pool): number {
  return Math.max(pool.capacityMb - pool.othersMb, pool.capacityMb * leastShare);
}

/** From a job's release until it asks for its first task. */
export function leadSeconds({ overheads }: Pool): number {
  return overheads.clientSeconds + overheads.masterStartSeconds;
}

/**
 * How long before there is room for it a job is released. Live counts are seconds old and clients can be slow, so it is
 * more than the lead. It is longest under FIFO, where a job that comes early takes no containers from those before it.
 */
export function lookAheadSeconds(pool: Pool): number {
  return leadSeconds(pool) * (pool.sharing === 'fifo' ? 3 : 1.5);
}

export function isShellStep(job: JobShape): boolean {
  return job.maps.tasks + job.reduces.tasks === 0;
}

/** What a reducer can have done before the last map ends: its start, and copying `share` of the maps' output. */
export function earlySeconds(job: JobShape, pool: Pool, share: number): number {
  return (pool.overheads.taskStartSeconds ?? 0) + copySeconds(job, pool) * share;
}

/** The part of each reducer's time that goes on copying map output. */
export function copySeconds({ shuffleBytes = 0, reduces }: JobShape, pool: Pool): number {
  if (shuffleBytes === 0 || reduces.tasks === 0) return 0;
  return Math.min(shuffleBytes / reduces.tasks / pool.overheads.shuffleBytesPerSecond, reduces.meanSeconds);
}
