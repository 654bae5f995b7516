import { appendFileSync, cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { stringify } from 'yaml';
import { killIfThere } from '../support/sshd.ts';
import { agentFaults, diskFaults, type Faults, longestJumpMs, otherFaults } from './faults.ts';
import { judge } from './judge.ts';
import { belongsTo, readLedger } from './ledger.ts';
import { seeded } from './random.ts';
import { nextBatch, type PlannedJob } from './workload.ts';
import { createWorld } from './world.ts';

const { values: options } = parseArgs({
  options: {
    faults: { type: 'string', default: '1000' },
    seed: { type: 'string', default: '1' },
    hadoop: { type: 'boolean' },
    json: { type: 'boolean' },
    'small-disks': { type: 'boolean' },
  },
});
const home = process.env.FAULTS_HOME;
const began = Date.now();
const world = await createWorld(home, options.hadoop);
const { agent, pace } = world;
const jobs: PlannedJob[] = [];
const injected: Record<string, number> = {};
const total = () => Object.values(injected).reduce((sum, count) => sum + count, 0);

/** Keeps jobs waiting, so that no fault meets an idle agent. */
async function feed() {
  const started = new Set(readLedger(home).map(({ job }) => job));
  if (jobs.filter(({ name, after }) => !after && !started.has(name)).length > pace.backlog) return;
  const name = `b${jobs.length / pace.jobs}`;
  const batch = nextBatch(seeded(`${options.seed} ${name}`), name, pace);
  writeFileSync(join(home, `${name}.yaml`), stringify(batch.file));
  const { failed, stderr } = await agent.run('submit', `${name}.yaml`);
  if (failed) throw new Error(`submit failed: ${stderr}`);
  jobs.push(...batch.jobs);
}

/** Two lanes run side by side, so that faults fall on top of each other. */
async function lane(name: string, faults: Faults, gapMs: number, prepare: () => Promise<unknown>) {
  const random = seeded(`${options.seed} ${name}`);
  const kinds = random.deal(Object.fromEntries(Object.entries(faults).map(([kind, [weight]]) => [kind, weight])));
  for (let turn = 0; total() < Number(options.faults); turn++) {
    await prepare();
    await sleep(random.between(0, gapMs));
    const kind = kinds.next().value;
    appendFileSync(join(home, 'agents.log'), `${new Date().toISOString()} FAULT ${kind}\n`);
    if (await faults[kind][1](world, seeded(`${options.seed} ${name} ${turn}`)))
      injected[kind] = (injected[kind] ?? 0) + 1;
  }
}

async function reportedStates() {
  const reported = new Map<string, string>();
  for (let batch = 0; batch < jobs.length / pace.jobs; batch++) {
    const { stdout } = await agent.run('status', `b${batch}`, '--json');
    for (const { name, state } of JSON.parse(stdout).jobs) reported.set(name, state);
  }
  return reported;
}

async function settle() {
  // A retry that was put off while the clock was ahead is due then.
  agent.setClock(longestJumpMs);
  for (const end = Date.now() + pace.settleMs; Date.now() < end; await sleep(1000)) {
    await agent.atWork();
    const { stdout } = await agent.run('status', '--json');
    if (!/"state": "(waiting|running)"/.test(stdout)) return;
  }
}

async function verdict() {
  const [starts, applications, reported] = [
    readLedger(home),
    await world.cluster.applications(),
    await reportedStates(),
  ];
  const violations = {
    ...judge({ jobs, starts, applications, reported, struck: world.struck }),
    secondAgents: Array(world.rivalsAdmitted).fill('a second agent got to work'),
    crashes: agent.crashes,
  };
  const outcomes = {};
  for (const state of reported.values()) outcomes[state] = (outcomes[state] ?? 0) + 1;
  writeFileSync(join(home, 'applications.json'), JSON.stringify(applications, null, 1));
  return {
    seed: options.seed,
    seconds: Math.round((Date.now() - began) / 1000),
    faults: total(),
    injected,
    distinctDeathPoints: agent.points.size,
    jobs: jobs.length,
    driverStarts: starts.length,
    outcomes,
    violations,
  };
}

try {
  await feed();
  await Promise.all([
    lane('agent', agentFaults, 3 * pace.gapMs, () => agent.atWork()),
    lane('others', { ...otherFaults, ...(options['small-disks'] && diskFaults) }, pace.gapMs, feed),
  ]);
  await settle();
  const result = await verdict();
  console.log(options.json ? JSON.stringify(result, null, 2) : stringify(result));
  process.exitCode = Object.values(result.violations).flat().length > 0 ? 1 : 0;
} catch (error) {
  console.error(error);
  process.exitCode = 2;
}
await world.close();
for (const { pid, tag } of readLedger(home)) if (belongsTo(pid, tag)) killIfThere(-pid);
if (process.exitCode) {
  const kept = `.bench/faults-${options.seed}-${began}`;
  cpSync(home, kept, { recursive: true });
  console.error(`The ledger, logs and store are kept in ${kept}.`);
}
process.exit();
