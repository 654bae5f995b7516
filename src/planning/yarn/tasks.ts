import { clamp } from '../numbers.ts';
import type { Phase, Pool, TaskCounts } from '../types.ts';
import { lookAheadSeconds, usableMb } from './pool.ts';

/** The state of a job's maps, or of its reducers. */
export class Tasks {
  total = 0;
  waiting = 0;
  running = 0;
  done = 0;
  /** Running tasks that end within the release rule's look-ahead. */
  ending = 0;
  /** The time of every task but the straggler. */
  seconds = 0;
  /** What the straggler takes on top of that, until it is launched. */
  stragglerSeconds = 0;
  /** The share of their time that the tasks found running have behind them. */
  elapsedShare = 0;
  mb = 0;
  limit = 0;
  /** The most that can run at once. */
  width = 0;
  firstEndAt = NaN;

  static of(phase: Phase, pool: Pool): Tasks {
    const tasks = new Tasks();
    const { meanSeconds, longestSeconds = meanSeconds } = phase;
    const others = phase.tasks - 1;
    const longest = others > 0 ? clamp(longestSeconds, meanSeconds, meanSeconds * phase.tasks) : meanSeconds;
    tasks.total = tasks.waiting = phase.tasks;
    tasks.seconds = meanSeconds - (longest - meanSeconds) / Math.max(others, 1);
    tasks.stragglerSeconds = longest - tasks.seconds;
    tasks.mb = phase.containerMb ?? pool.containerMb;
    tasks.limit = phase.runningLimit || Infinity;
    tasks.width = clamp(Math.floor(usableMb(pool) / tasks.mb), 1, tasks.limit);
    return tasks;
  }

  /** Takes the ApplicationMaster's counts over the profile's. `timeShare` turns a task's progress into time. */
  observe(counts: TaskCounts, timeShare: (progress: number) => number, pool: Pool): void {
    this.total = counts.total;
    this.done = Math.min(counts.completed, this.total);
    this.running = Math.min(counts.running, this.total - this.done);
    this.waiting = this.total - this.done - this.running;
    if (this.running === 0) return;
    this.elapsedShare = clamp(timeShare((counts.progress * this.total - this.done) / this.running), 0, 1);
    // Only their mean progress is known, so they are taken to be spread around it as widely as they can be.
    const left = 1 - this.elapsedShare;
    const spread = Math.max(Math.min(this.elapsedShare, left), 0.01);
    const reach = this.seconds > 0 ? lookAheadSeconds(pool) / this.seconds : Infinity;
    this.ending = Math.round(this.running * clamp((reach - left + spread) / (2 * spread), 0, 1));
  }

  /** With no counts to go by, assumes that the phase had the pool to itself. Returns the seconds left over. */
  assumeRanFor(seconds: number, pool: Pool): number {
    const waves = this.seconds > 0 ? seconds / this.seconds : Infinity;
    const completed = Math.min(Math.floor(waves) * this.width, this.total);
    const running = seconds > 0 ? Math.min(this.width, this.total - completed) : 0;
    const progress = running > 0 ? (completed + running * (waves % 1)) / this.total : 0;
    this.observe({ total: this.total, completed, running, progress }, (share) => share, pool);
    return Math.max(seconds - Math.ceil(this.total / this.width) * this.seconds, 0);
  }

  /** How many will be unfinished after the look-ahead. Short tasks get through several waves in it. */
  leftAfter(lookAhead: number): number {
    const furtherWaves = lookAhead > this.seconds ? Math.min(lookAhead / this.seconds - 1, 3) : 0;
    return Math.max(this.total - this.done - this.ending * (1 + furtherWaves), 0);
  }

  copy(): Tasks {
    return Object.assign(new Tasks(), this);
  }
}
