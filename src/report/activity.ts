import type { Store } from '../store/database.ts';
import type { AttemptProgress } from '../store/rows.ts';
import { getSetting } from '../store/settings.ts';

/** Whatever keeps work from moving. `problems` is only as fresh as the agent that wrote it. */
export function obstacles(db: Store, agentRunning = true): string[] {
  const paused = getSetting(db, 'paused');
  const problems = Object.entries((agentRunning && getSetting(db, 'problems')) || {});
  return [
    ...(paused ? [`${paused}; \`warpbeam resume\` goes on`] : []),
    ...problems.map(([source, message]) => `${source}: ${message}`),
  ];
}

export function describeProgress(progress?: AttemptProgress, waitingOnYarn?: string): string | undefined {
  if (progress?.stage === 'accepted') return waitingOnYarn || 'waiting for room on YARN';
  const { maps, reduces } = progress ?? {};
  return maps && reduces && `maps ${maps.completed}/${maps.total}, reducers ${reduces.completed}/${reduces.total}`;
}
