import type { Job } from '../store/rows.ts';
import { isUnfinished } from '../store/states.ts';
import type { NightJob } from './types.ts';

/** A job that ended without success has missed its deadline once that has passed, and is at risk until then. */
export function deadlineOf(job: Job, now: number): NightJob['deadline'] {
  const at = job.deadlineAt;
  if (at === undefined || job.state === 'cancelled') return undefined;
  if (job.state === 'succeeded') return { at, outlook: (job.finishedAt ?? now) <= at ? 'met' : 'missed' };
  if (now > at) return { at, outlook: 'missed' };
  return { at, outlook: isUnfinished(job.state) && (job.plan?.finishAt ?? now) <= at ? 'pending' : 'at risk' };
}
