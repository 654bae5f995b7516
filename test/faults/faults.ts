import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { killIfThere } from '../support/sshd.ts';
import { belongsTo, readLedger, type Start } from './ledger.ts';
import type { Random } from './random.ts';
import type { World } from './world.ts';

export const longestJumpMs = 3_600_000;

/** A fault that finds nothing to hit gives a falsy result, and is not counted. */
export type Faults = Record<string, [weight: number, inject: (world: World, random: Random) => unknown]>;

const always = (work: Promise<unknown>) => work.then(() => true);

export const agentFaults: Faults = {
  'agent killed at random': [2, ({ agent }) => always(agent.signal('SIGKILL'))],
  'agent killed at a store write': [4, ({ agent, pace }) => agent.killAt('store', 6 * pace.gapMs)],
  'agent killed at a launch step': [3, ({ agent, pace }) => agent.killAt('launch', Math.max(3000, 2 * pace.gapMs))],
  'agent stopped': [1, ({ agent }) => always(agent.signal('SIGTERM'))],
  'second agent': [
    1,
    (world) => always(world.agent.admitsRival().then((admitted) => (world.rivalsAdmitted += +admitted))),
  ],
};

async function strike(world: World, random: Random, act: (start: Start) => unknown) {
  const alive = readLedger(world.home).filter(({ pid, tag, exit }) => !exit && belongsTo(pid, tag));
  const running = (await world.cluster.applications())
    .filter(({ state }) => state === 'RUNNING')
    .map(({ name }) => name);
  const victim = random.pick(alive.filter(({ job, tag }) => running.includes(`${job}@${tag}`)));
  return victim && act(victim);
}

function kill(world: World, tag: string, ...pids: number[]) {
  world.struck.add(tag);
  return pids.filter((pid) => belongsTo(Math.abs(pid), tag) && killIfThere(pid)).length;
}

async function restartSshd({ sshd }: World, random: Random) {
  await sshd.stop();
  await sleep(random.between(0, 300));
  await sshd.start();
}

async function restart({ cluster, proxies }: World, random: Random, server: 'resourceManager' | 'jobHistory') {
  const reopen = proxies[server].refuse();
  await sleep(random.between(0, 400));
  await cluster.restart(server);
  reopen();
  return true;
}

async function jumpClock({ agent, pace }: World, random: Random) {
  agent.setClock(random.pick([-1, 1]) * random.pick([30_000, 600_000, longestJumpMs]));
  await sleep(pace.gapMs * random.between(1, 2));
  agent.setClock(0);
}

export const otherFaults: Faults = {
  'SSH cut': [3, ({ proxies }) => proxies.ssh.cut()],
  'SSH half open': [1, ({ proxies }, random) => proxies.ssh.halfOpen(random.pick([true, false]))],
  'HTTP cut': [3, ({ proxies }) => proxies.resourceManager.cut() + proxies.jobHistory.cut()],
  'HTTP half open': [1, ({ proxies }) => proxies.resourceManager.halfOpen(false) + proxies.jobHistory.halfOpen()],
  'sshd restarted': [1, (world, random) => always(restartSshd(world, random))],
  'ResourceManager restarted': [1, (world, random) => restart(world, random, 'resourceManager')],
  'JobHistory restarted': [1, (world, random) => restart(world, random, 'jobHistory')],
  'driver killed': [4, (world, random) => strike(world, random, ({ tag, pid }) => kill(world, tag, pid))],
  'wrapper killed': [
    1,
    (world, random) => strike(world, random, ({ tag, wrapperPid }) => kill(world, tag, wrapperPid)),
  ],
  'wrapper and driver killed': [
    1,
    (world, random) => strike(world, random, ({ tag, pid, wrapperPid }) => kill(world, tag, -wrapperPid, -pid)),
  ],
  'run directory removed': [
    1,
    (world, random) =>
      strike(world, random, ({ tag }) => rmSync(join(world.runDir, tag), { recursive: true, force: true }) ?? true),
  ],
  'clock jump': [2, (world, random) => always(jumpClock(world, random))],
};

async function fill({ home, pace }: World, disk: string) {
  const filler = join(home, disk, 'filler');
  try {
    // Larger than the disk.
    appendFileSync(filler, Buffer.alloc(64 * 1024 ** 2));
  } catch (error) {
    if (error.code !== 'ENOSPC') throw error;
    await sleep(pace.gapMs);
    return true;
  } finally {
    rmSync(filler);
  }
}

export const diskFaults: Faults = {
  "agent's disk full": [1, (world) => fill(world, 'agent-disk')],
  "edge node's disk full": [1, (world) => fill(world, 'edge-disk')],
};
