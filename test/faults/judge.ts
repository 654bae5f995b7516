import type { TrueApplication } from './cluster.ts';
import type { Start } from './ledger.ts';
import { type PlannedJob, retries } from './workload.ts';

export interface Evidence {
  jobs: PlannedJob[];
  starts: Start[];
  applications: TrueApplication[];
  /** What the agent says of each job. Nothing else here comes from it. */
  reported: Map<string, string>;
  /** Attempts whose driver or wrapper the harness killed. */
  struck: Set<string>;
}

export function judge({ jobs, starts, applications, reported, struck }: Evidence) {
  const found = {
    startedTwice: [],
    aliveAtOnce: [],
    falseSuccesses: [],
    lostJobs: [],
    foreignKills: [],
    outOfOrder: [],
  };
  const startsOf = (name: string) => starts.filter(({ job }) => job === name);
  const applicationsOf = ({ job, tag }: Start) => applications.filter(({ name }) => name === `${job}@${tag}`);
  const didItsWork = (start: Start) =>
    applicationsOf(start).length > 0 && applicationsOf(start).every(({ state }) => state === 'SUCCEEDED');
  const succeeded = (start?: Start) => start?.exit?.code === 0 && didItsWork(start);

  for (const { name, kind, after } of jobs) {
    const own = startsOf(name);
    const [last, state] = [own.at(-1), reported.get(name)];
    const blame = (fault: keyof typeof found, why: string) => found[fault].push(`${name} (${kind}): ${why}`);

    if (own.length > retries + 1) blame('startedTwice', `${own.length} starts`);
    for (const [place, start] of own.entries()) {
      const earlier = own.slice(0, place);
      if (earlier.some(({ tag }) => tag === start.tag)) blame('startedTwice', `${start.tag} started again`);
      else if (earlier.some(didItsWork)) blame('startedTwice', `${start.tag} started after the work was done`);
      const alive = earlier.flatMap(applicationsOf).find(({ finishedAt = Infinity }) => finishedAt > start.at);
      if (start.overlapped || alive)
        blame('aliveAtOnce', `${start.tag} started beside ${alive?.id ?? 'another driver'}`);
    }
    if (state === 'succeeded' && !succeeded(last)) blame('falseSuccesses', `${last?.tag} did not succeed`);

    const awaited = after && startsOf(after).at(-1);
    if (after && last && !(succeeded(awaited) && awaited.exit.at <= own[0].at))
      blame('outOfOrder', `it ran before ${after}`);

    const excused = state === 'blocked' ? after && reported.get(after) !== 'succeeded' : last !== undefined;
    if (!['succeeded', 'failed', 'lost', 'blocked'].includes(state)) blame('lostJobs', `it is still ${state}`);
    else if (!excused) blame('lostJobs', `it never ran, and is ${state}`);
    else if (succeeded(last) && state !== 'succeeded' && !struck.has(last.tag)) {
      blame('lostJobs', `${last.tag} succeeded, and is reported ${state}`);
    }
    const abandoned = own.flatMap(applicationsOf).find((application) => application.state === 'RUNNING');
    if (abandoned) blame('lostJobs', `${abandoned.id} was left running`);
  }

  const mayBeKilled = new Set(jobs.filter(({ kind }) => kind === 'hangs').map(({ name }) => name));
  for (const { id, name, state } of applications) {
    const isWatched = name === 'foreign' || starts.some(({ job, tag }) => name === `${job}@${tag}`);
    if (state === 'KILLED' && isWatched && !mayBeKilled.has(name.split('@')[0]))
      found.foreignKills.push(`${id} (${name})`);
  }
  return found;
}
