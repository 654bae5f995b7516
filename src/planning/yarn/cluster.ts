import { Heap } from '../heap.ts';
import type { Timeline } from '../search/simulation.ts';
import type { Pool } from '../types.ts';
import type { Application } from './application.ts';
import { Crowding, launchesPerJob } from './crowding.ts';
import { Grants } from './grants.ts';
import { earlySeconds, lookAheadSeconds, usableMb } from './pool.ts';
import type { Tasks } from './tasks.ts';

const masterLingerSeconds = 5;
/** A long phase's tasks end on this many ticks to the task time, so a wave costs that many events on any pool. */
const ticksPerWave = 12;
const tickedFromTasks = 100;

type Milestone = 'accepted' | 'started' | 'slow-start' | 'committed' | 'master-gone';

/** A milestone of an application, or the end of a group of its tasks. */
interface Event {
  kind: Milestone | 'maps' | 'reduces';
  application: Application;
  at: number;
  containers: number;
  /** Tasks that each container runs, back to back. */
  rounds: number;
  /** Whether the group is counted in its phase's `ending`. */
  ending: boolean;
}

/** YARN and the ApplicationMasters on it: containers are granted, and tasks run in them. */
export class Cluster {
  now = 0;
  steps = 0;
  /** Memory held, integrated over time. */
  mbSeconds = 0;
  /** In order of application id. */
  applications: Application[] = [];
  private events = new Heap<Event>();
  private lastGroup: Event | undefined;
  private grants: Grants;
  private crowding: Crowding;
  private freeMb: number;
  private mastersMb = 0;
  private readonly usableMb: number;
  private readonly lookAhead: number;

  constructor(
    private readonly pool: Pool,
    private readonly onEnd: (application: Application) => void,
    private readonly timeline?: Timeline,
  ) {
    this.freeMb = this.usableMb = usableMb(pool);
    this.lookAhead = lookAheadSeconds(pool);
    this.grants = new Grants(pool.overheads.grantSeconds);
    this.crowding = new Crowding(pool.overheads.launchSeconds);
  }

  get nextEventAt(): number {
    return Math.min(this.events.leastKey, this.grants.resumeAt);
  }

  /** Takes in a job just released, or one found under way. */
  add(application: Application): void {
    this.applications.push(application);
    if (application.stage === 'client') {
      this.schedule('accepted', application, application.stageAt + this.pool.overheads.clientSeconds - this.now);
    } else if (application.stage === 'running') {
      this.holdMaster(application, 1);
      this.adopt(application, application.maps);
      this.adopt(application, application.reduces);
      application.asksForReducers = application.maps.done >= application.slowStartMaps;
      this.commitIfDone(application);
    }
  }

  advanceTo(time: number): void {
    this.mbSeconds += (this.usableMb - this.freeMb) * (time - this.now);
    this.now = time;
    this.grants.advanceTo(time);
    while (this.events.leastKey <= time + 1e-9) this.handle(this.events.pop());
  }

  /** Hands out the free memory as the queue's scheduler would. */
  allocate(): void {
    this.steps += 2 + this.applications.length;
    if (this.pool.sharing === 'fair') this.shareFairly();
    else for (const application of this.applications) while (this.freeMb > 0 && this.grant(application, Infinity));
  }

  /** With nothing left to happen, Hadoop would preempt a reducer. The model lends the oldest job a container. */
  breakDeadlock(): void {
    const application = this.applications.find(({ stage }) => stage === 'running') ?? this.applications[0]!;
    if (application.stage === 'accepted') this.startMaster(application);
    else this.launch(application, application.maps.waiting > 0 ? application.maps : application.reduces, 1);
  }

  copy(onEnd: (application: Application) => void): Cluster {
    const copies = new Map(this.applications.map((application) => [application, application.copy()]));
    const cluster = new Cluster(this.pool, onEnd);
    cluster.now = this.now;
    cluster.grants = this.grants.copy();
    cluster.crowding = this.crowding.copy();
    cluster.freeMb = this.freeMb;
    cluster.mastersMb = this.mastersMb;
    cluster.applications = [...copies.values()];
    cluster.events = this.events.copy((event) => ({
      ...event,
      application: copies.get(event.application) ?? event.application,
    }));
    return cluster;
  }

  private shareFairly(): void {
    const claimants = this.applications.filter((application) => this.wantsMore(application));
    const heldMb = (claimant: Application): number =>
      claimant.stage === 'accepted' ? 0 : claimant.masterMb + claimant.tasksMb;
    while (claimants.length > 0 && this.freeMb > 0) {
      this.steps += claimants.length;
      const poorest = claimants.reduce((least, claimant) => (heldMb(claimant) < heldMb(least) ? claimant : least));
      const portionMb = claimants.length === 1 ? Infinity : this.freeMb / (2 * claimants.length);
      if (!this.grant(poorest, portionMb)) claimants.splice(claimants.indexOf(poorest), 1);
    }
  }

  private wantsMore({ stage, maps, reduces }: Application): boolean {
    return stage === 'accepted' || maps.waiting + reduces.waiting > 0;
  }

  /** Gives the application what it asks for first, up to about `portionMb`. False if it gets nothing. */
  private grant(application: Application, portionMb: number): boolean {
    if (application.stage === 'accepted') {
      const { masterMb, maps } = application;
      const limitMb = Math.min(this.pool.masterLimitMb, this.usableMb - maps.mb);
      if (masterMb > this.freeMb || (this.mastersMb > 0 && this.mastersMb + masterMb > limitMb)) return false;
      if (this.grants.take(1, this.now) === 0) return false;
      this.startMaster(application);
      return true;
    }
    return (
      application.stage === 'running' &&
      (this.grantTasks(application, application.reduces, application.reducersWanted(this.freeMb), portionMb) ||
        this.grantTasks(application, application.maps, application.mapsWanted, portionMb))
    );
  }

  private grantTasks(application: Application, tasks: Tasks, wanted: number, portionMb: number): boolean {
    if (wanted <= 0 || this.freeMb < tasks.mb) return false;
    const fitting = Math.min(wanted, Math.floor(this.freeMb / tasks.mb), Math.ceil(portionMb / tasks.mb));
    const containers = this.grants.take(fitting, this.now);
    if (containers > 0) this.launch(application, tasks, containers);
    return containers > 0;
  }

  private startMaster(application: Application): void {
    application.stage = 'starting';
    this.holdMaster(application, 1);
    const delay = this.crowding.delay(launchesPerJob, this.now);
    this.schedule('started', application, this.pool.overheads.masterStartSeconds + delay);
  }

  private holdMaster({ masterMb }: Application, sign: 1 | -1): void {
    this.freeMb -= sign * masterMb;
    this.mastersMb += sign * masterMb;
  }

  private launch(application: Application, tasks: Tasks, containers: number): void {
    const gap = this.pool.overheads.containerGapSeconds + this.crowding.delay(containers, this.now);
    const isMaps = tasks === application.maps;
    if (this.timeline && isMaps && tasks.waiting === tasks.total) {
      this.timeline.get(application.job.name)!.mapsStartSeconds = this.now + gap;
    }
    this.freeMb -= containers * tasks.mb;
    tasks.running += containers;
    // Hadoop starts the largest split first. The fullest partition may come anywhere, so it is put in the middle.
    if (tasks.stragglerSeconds > 0 && (isMaps || tasks.waiting - containers <= tasks.total / 2)) {
      tasks.waiting--;
      this.run(application, tasks, 1, tasks.seconds + tasks.stragglerSeconds, gap);
      tasks.stragglerSeconds = 0;
      if (--containers === 0) return;
    }
    if (!isMaps && application.maps.done < application.maps.total) {
      tasks.waiting -= containers;
      this.run(application, tasks, containers, tasks.seconds, gap);
      return;
    }
    const rounds = this.roundsAtOnce(application, tasks);
    tasks.waiting -= containers * rounds;
    this.endGroup(application, tasks, containers, rounds, this.onTick(tasks, rounds, tasks.seconds + gap));
  }

  /** Far from a phase's end, containers only pass from task to task, so many waves are run as one. */
  private roundsAtOnce(application: Application, tasks: Tasks): number {
    const waves = tasks.waiting / tasks.width;
    if (waves < 12) return 1;
    const rivals = this.pool.sharing === 'fair' ? Infinity : this.applications.indexOf(application);
    const contested = this.applications.some(
      (other, rank) => rank < rivals && other !== application && this.wantsMore(other),
    );
    return Math.max(Math.floor(waves / (contested ? 64 : 6)), 1);
  }

  private onTick(tasks: Tasks, rounds: number, seconds: number): number {
    const end = this.now + rounds * seconds;
    if (tasks.total < tickedFromTasks || seconds === 0) return end;
    if (Number.isNaN(tasks.firstEndAt)) tasks.firstEndAt = end;
    const tick = seconds / ticksPerWave;
    return tasks.firstEndAt + Math.round((end - tasks.firstEndAt) / tick) * tick;
  }

  /** Runs tasks that already hold their containers. Reducers that come before the last map's end are parked. */
  private run(application: Application, tasks: Tasks, count: number, seconds: number, delay: number): void {
    const earliestEnd = this.now + delay + seconds;
    if (tasks === application.reduces && application.maps.done < application.maps.total) {
      application.parked = [...application.parked, { count, seconds, earliestEnd }];
    } else {
      this.endGroup(application, tasks, count, 1, earliestEnd);
    }
  }

  private adopt(application: Application, tasks: Tasks): void {
    tasks.ending = 0;
    if (tasks.done + tasks.running > 0) {
      // The straggler has been launched. If it is still running, it is among the last.
      if (tasks.waiting === 0 && tasks.running === 1) tasks.seconds += tasks.stragglerSeconds;
      tasks.stragglerSeconds = 0;
    }
    if (tasks.running === 0) return;
    this.freeMb -= tasks.running * tasks.mb;
    this.run(application, tasks, tasks.running, tasks.seconds * (1 - tasks.elapsedShare), 0);
  }

  private endGroup(application: Application, tasks: Tasks, containers: number, rounds: number, at: number): void {
    const kind = tasks === application.maps ? 'maps' : 'reduces';
    const last = this.lastGroup;
    if (last?.at === at && at > this.now + 1e-9 && last.application === application) {
      if (last.kind === kind && last.rounds === rounds) {
        last.containers += containers;
        if (last.ending) tasks.ending += containers;
        return;
      }
    }
    const ending = at - this.lookAhead <= this.now;
    if (ending) tasks.ending += containers;
    this.lastGroup = { kind, application, at, containers, rounds, ending };
    // A group is first woken when it comes within the look-ahead, unless so much waits that no release can follow.
    const isWatched = !ending && tasks.waiting <= 2 * tasks.width;
    this.events.push(isWatched ? at - this.lookAhead : at, this.lastGroup);
  }

  private schedule(kind: Milestone, application: Application, delay: number): void {
    const at = this.now + Math.max(delay, 0);
    this.events.push(at, { kind, application, at, containers: 0, rounds: 0, ending: false });
  }

  private handle(event: Event): void {
    const { application } = event;
    this.steps += 4;
    switch (event.kind) {
      case 'accepted':
        application.stage = 'accepted';
        return;
      case 'started':
        application.stage = 'running';
        application.asksForReducers = application.slowStartMaps === 0;
        return;
      case 'slow-start':
        application.asksForReducers = true;
        return;
      case 'maps':
        return this.wakeGroup(event, application.maps);
      case 'reduces':
        return this.wakeGroup(event, application.reduces);
      case 'committed':
        this.applications.splice(this.applications.indexOf(application), 1);
        this.schedule('master-gone', application, this.pool.overheads.masterLingerSeconds ?? masterLingerSeconds);
        return this.onEnd(application);
      case 'master-gone':
        return this.holdMaster(application, -1);
    }
  }

  private wakeGroup(group: Event, tasks: Tasks): void {
    const { application, containers } = group;
    if (group.at > this.now + 1e-6) {
      group.ending = true;
      tasks.ending += containers;
      this.events.push(group.at, group);
      return;
    }
    const doneBefore = tasks.done;
    this.freeMb += containers * tasks.mb;
    this.grants.addFreed(containers, this.now);
    tasks.running -= containers;
    tasks.done += containers * group.rounds;
    if (group.ending) tasks.ending -= containers;
    if (tasks === application.maps) {
      // The request goes out on a later heartbeat, by when the containers just freed may have gone to other jobs.
      if (doneBefore < application.slowStartMaps && tasks.done >= application.slowStartMaps) {
        this.schedule('slow-start', application, this.pool.overheads.containerGapSeconds);
      }
      if (tasks.done === tasks.total) this.endMaps(application);
    }
    this.commitIfDone(application);
  }

  private endMaps(application: Application): void {
    const { job, maps, reduces, parked } = application;
    if (this.timeline) this.timeline.get(job.name)!.mapsEndSeconds = this.now;
    if (parked.length === 0) return;
    // Parked reducers have had the chance to copy the output of all but the last wave.
    const done = earlySeconds(job, this.pool, Math.max(1 - maps.width / maps.total, 0));
    for (const { count, seconds, earliestEnd } of parked) {
      this.endGroup(application, reduces, count, 1, Math.max(earliestEnd, this.now + Math.max(seconds - done, 0)));
    }
    application.parked = [];
  }

  private commitIfDone(application: Application): void {
    const { maps, reduces } = application;
    if (maps.done < maps.total || reduces.done < reduces.total) return;
    this.schedule('committed', application, this.pool.overheads.commitSeconds);
  }
}
