import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchRequestFor } from '../agent/attempt-properties.ts';
import { seeThrough } from '../agent/stand-in.ts';
import { messageOf } from '../errors.ts';
import { runAttached } from '../launch/attached.ts';
import { obstacles } from '../report/activity.ts';
import { agentIsRunning } from '../store/agent-lock.ts';
import { attemptsOfJob } from '../store/attempts.ts';
import { getJob } from '../store/jobs.ts';
import type { Job } from '../store/rows.ts';
import { cancelJobs } from '../store/steering.ts';
import { printLogs } from './print-logs.ts';
import { type CommandOptions, enqueueCommand } from './single-command.ts';
import type { Workspace } from './workspace.ts';

const lookEveryMs = 100;
/** How long a command waits for an agent that has gone away. */
const agentPatienceMs = 5 * 60_000;
/** How long a driver that exited 0 is held up for YARN's verdict. It may have left its job running on purpose. */
const verdictPatienceMs = 5000;

const warn = (message: string): void => console.error(`warpbeam: ${message}`);

/** Waits for its turn, then behaves as the bare command would. Gives the exit status. */
export async function dropIn(workspace: Workspace, words: string[], options: CommandOptions): Promise<number> {
  const { db, config } = workspace;
  if (!agentIsRunning(config.stateDir)) {
    throw new Error(`no agent is running on ${config.stateDir}, so nothing was submitted; start \`warpbeam agent\``);
  }
  const queued: Job[] = [];
  let interruptedStatus: number | undefined;
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => {
      if (interruptedStatus) process.exit(interruptedStatus);
      interruptedStatus = 128 + constants.signals[signal];
      cancelJobs(db, queued);
    });
  }
  const { job } = enqueueCommand(workspace, words, options);
  queued.push(job);
  const current = (): Job => getJob(db, job.id);

  await awaitRelease(workspace, current);
  const status = job.callerPid ? await runHere(workspace, current()) : await relay(workspace, current);
  const giveUpAt = performance.now() + (interruptedStatus ? Infinity : status === 0 ? verdictPatienceMs : 0);
  await seeThrough(db, config, 'follow', () => current().finishedAt !== undefined || performance.now() >= giveUpAt);

  const { state, reason, key } = current();
  if (reason && (status === 0 || status === undefined)) warn(`${key} ${state}: ${reason}`);
  return interruptedStatus ?? status ?? 1;
}

async function awaitRelease({ db, config }: Workspace, current: () => Job): Promise<void> {
  const said = new Set<string>();
  let agentSeenAt = performance.now();
  while (current().state === 'waiting') {
    const agentRunning = agentIsRunning(config.stateDir);
    if (agentRunning) agentSeenAt = performance.now();
    else if (performance.now() - agentSeenAt > agentPatienceMs) cancelJobs(db, [current()]);
    for (const line of agentRunning ? obstacles(db) : ['the agent has stopped; waiting for it to come back']) {
      if (!said.has(line) && performance.now() > 10_000) {
        said.add(line);
        warn(line);
      }
    }
    await sleep(lookEveryMs);
  }
}

/** Undefined when the driver never started. */
async function runHere({ db, config }: Workspace, job: Job): Promise<number | undefined> {
  const attempt = attemptsOfJob(db, job.id).at(-1);
  if (!attempt || attempt.finishedAt || attempt.stopCause) return undefined;
  return runAttached(config.launch, launchRequestFor(job.spec, attempt.tag, attempt.properties)).exited.catch(
    (error: unknown) => {
      cancelJobs(db, [job]);
      return void warn(messageOf(error));
    },
  );
}

/** With no Hadoop on this machine, the command runs on the edge node and its output is passed on. */
async function relay(workspace: Workspace, current: () => Job): Promise<number | undefined> {
  await printLogs(workspace, current().id, { follow: true, streams: ['stdout', 'stderr'] }, (stream, text) =>
    process[stream].write(text),
  );
  return attemptsOfJob(workspace.db, current().id).at(-1)?.exitCode;
}
