import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../errors.ts';
import { liveAttempts } from '../store/attempts.ts';
import { getSetting, setSetting } from '../store/settings.ts';
import { admitRuns, runsDue } from './admission.ts';
import { raiseAlerts } from './alerts.ts';
import { cancelAbandonedCommands } from './callers.ts';
import { ClusterView } from './cluster-view.ts';
import type { AgentContext, Connections } from './context.ts';
import { Dispatcher } from './dispatcher.ts';
import { fetchHistory, historyPatienceSeconds } from './history-sync.ts';
import { Launches } from './launches.ts';
import type { Log } from './log.ts';
import { atMost, Loop } from './loop.ts';
import { deliverEvents } from './notify.ts';
import { pathWaiter } from './path-waits.ts';
import { Problems } from './problems.ts';
import { readBack } from './read-back.ts';
import { Replanner } from './replanner.ts';
import { reconcileRestoredStore } from './restore.ts';
import { prune } from './retention.ts';
import { memoryOf, sampleUsage } from './usage.ts';
import { Watcher } from './watcher.ts';

const windDownSeconds = 6;
/** The main loop is taken to be stuck after this long without a turn. */
const stuckSeconds = 300;

/**
 * Does the queue's work until it is stopped. The caller must hold the agent lock. Each duty has a loop of its own, so a
 * slow server holds up only what needs it.
 */
export class Agent {
  readonly context: AgentContext;
  private readonly stopping = new AbortController();
  private readonly loops: Loop[] = [];
  private readonly launches: Launches;
  private readonly watcher: Watcher;
  private readonly main: Loop;
  private dispatcher?: Dispatcher;

  /** Until `startDispatching`, it only follows what is already running. */
  constructor(connections: Connections, log: Log) {
    checkRunDirectory(connections);
    // Every loop listens, and there are more than the ten at which Node warns of a leak.
    setMaxListeners(Infinity, this.stopping.signal);
    this.context = { ...connections, log, problems: new Problems(connections.db, log) };
    this.launches = new Launches(this.context);
    this.watcher = new Watcher(this.context, (tag) => this.launches.has(tag));
    this.main = this.every(
      'dispatching',
      () => this.context.config.agent.pollSeconds,
      () => this.turn(),
    );
    this.every(
      'notifying',
      () => 1,
      () => deliverEvents(this.context),
    );
  }

  get isHealthy(): boolean {
    return this.main.secondsSinceLastTurn < stuckSeconds + this.context.config.agent.pollSeconds;
  }

  startDispatching({ gather }: { gather: boolean }): void {
    const { context } = this;
    const { signal } = this.stopping;
    const view = new ClusterView(context, () => memoryOf(this.watcher.liveApplications));
    const replanner = new Replanner(context, view);
    this.dispatcher = new Dispatcher(context, view, this.launches);

    let lastNight = Promise.resolve();
    this.every(
      'history',
      () => 300,
      () => {
        const fetching = fetchHistory(context, signal);
        lastNight = fetching.lastNight;
        return fetching.all;
      },
    );
    const firstSync = atMost(historyPatienceSeconds, lastNight);
    this.every(
      'planning',
      () => context.config.agent.pollSeconds,
      async () => {
        await firstSync;
        if (gather && runsDue(context.db).length > 0) await sleep(context.config.agent.gatherSeconds * 1000);
        admitRuns(context.db);
        const cause = await replanner.cause();
        if (!cause) return;
        await replanner.replan(cause);
        this.main.wake();
      },
    );
    this.every(
      'reading back',
      () => 2,
      () => readBack(context),
    );
    this.every('waiting for paths', () => 1, pathWaiter(context));
    this.every(
      'recording usage',
      () => 2,
      () => sampleUsage(context.db, view, this.watcher.liveApplications),
    );
    this.every(
      'raising alerts',
      () => 5,
      () => raiseAlerts(context),
    );
    this.every(
      'pruning',
      () => 3600,
      () => prune(context),
    );
  }

  every(duty: string, pauseSeconds: () => number, work: () => unknown): Loop {
    const loop = new Loop(() => this.context.problems.guard(duty, work), pauseSeconds, this.stopping.signal);
    this.loops.push(loop);
    return loop;
  }

  /** Leaves running jobs alive: the next agent adopts them. */
  async stop(): Promise<void> {
    this.dispatcher = undefined;
    this.stopping.abort();
    await atMost(windDownSeconds, this.windDown());
    this.context.launcher.close();
  }

  private async windDown(): Promise<void> {
    const { context } = this;
    await Promise.all(this.loops.map((loop) => loop.ended));
    await this.launches.settled();
    await context.problems.guard('notifying', () => deliverEvents(context));
    await readBack(context, { atOnce: true }).catch(() => {});
  }

  private async turn(): Promise<void> {
    const { context } = this;
    await context.problems.guard('comparing the restored store', () => reconcileRestoredStore(context));
    await this.watcher.poll();
    cancelAbandonedCommands(context.db);
    await this.dispatcher?.releaseDueJobs();
  }
}

/** Looking for a live attempt in the wrong place would prove that it never started. */
function checkRunDirectory({ db, config }: Connections): void {
  const inUse = getSetting(db, 'runDir');
  if (inUse !== undefined && inUse !== config.launch.runDir && liveAttempts(db).length > 0) {
    throw new InputError(`jobs are still running from ${inUse}; set launch.run_dir back to it until they have ended`);
  }
  setSetting(db, 'runDir', config.launch.runDir);
}
