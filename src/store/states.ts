/** Every state of a job, and what may follow it. */
export const jobTransitions = {
  waiting: ['running', 'blocked', 'cancelled', 'failed', 'succeeded'],
  running: ['succeeded', 'failed', 'lost', 'cancelled', 'waiting'],
  // Only the operator moves a job on from the states below, by `rerun` or `mark`.
  succeeded: ['waiting', 'failed'],
  failed: ['waiting', 'succeeded'],
  lost: ['waiting', 'succeeded', 'failed'],
  cancelled: ['waiting', 'succeeded', 'failed'],
  blocked: ['waiting', 'succeeded', 'failed', 'cancelled'],
} as const;

export type JobState = keyof typeof jobTransitions;

export const jobStates = Object.keys(jobTransitions) as JobState[];

export function isUnfinished(state: JobState): boolean {
  return state === 'waiting' || state === 'running';
}

/** `launching` is a committed intent; `running` begins when the edge node shows the claim. */
export type AttemptState = 'launching' | 'running' | AttemptOutcome;

/** `unstarted` is proven never to have begun, so its job may be launched again. */
export type AttemptOutcome = 'succeeded' | 'failed' | 'lost' | 'cancelled' | 'unstarted';
