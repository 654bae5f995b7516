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

export function isShellStep(job: JobShape): boolean {
  return job.maps.tasks + job.reduces.tasks === 0;
}

/** The part of each reducer's time that goes on copying map output. */
export function copySeconds({ shuffleBytes = 0, reduces }: JobShape, pool: Pool): number {
  if (shuffleBytes === 0 || reduces.tasks === 0) return 0;
  return Math.min(shuffleBytes / reduces.tasks / pool.overheads.shuffleBytesPerSecond, reduces.meanSeconds);
}
