import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../config/types.ts';
import { agentIsRunning, takeAgentLock } from '../store/agent-lock.ts';
import type { Store } from '../store/database.ts';

const lookEveryMs = 150;
/** An agent that is being restarted gets this long to take its store back. */
const restartGraceMs = 15_000;

/** `follow` only sees running jobs to their end; `dispatch` also launches what is queued. */
export type Duty = 'follow' | 'dispatch';

/** Waits until `isDone`. Whenever no agent owns the store, this process does the agent's work itself. */
export async function seeThrough(db: Store, config: Config, duty: Duty, isDone: () => boolean): Promise<void> {
  let standIn: (() => Promise<void>) | undefined;
  let agentSeenAt = -Infinity;
  try {
    while (!isDone()) {
      if (!standIn && agentIsRunning(config.stateDir)) agentSeenAt = performance.now();
      else if (!standIn && performance.now() - agentSeenAt > restartGraceMs)
        standIn = await startStandIn(db, config, duty);
      await sleep(lookEveryMs);
    }
  } finally {
    await standIn?.();
  }
}

async function startStandIn(db: Store, config: Config, duty: Duty): Promise<(() => Promise<void>) | undefined> {
  const [{ Agent }, { connect }, { createLog }, { servePage }] = await Promise.all([
    import('./agent.ts'),
    import('./connect.ts'),
    import('./log.ts'),
    import('./serve-page.ts'),
  ]);
  if (!takeAgentLock(config.stateDir)) return undefined;
  const agent = new Agent(connect(db, config), createLog(config));
  if (duty === 'dispatch') agent.startDispatching({ gather: false });
  const closePage = duty === 'dispatch' ? await servePage(agent) : undefined;
  return async () => void (await Promise.all([agent.stop(), closePage?.()]));
}
