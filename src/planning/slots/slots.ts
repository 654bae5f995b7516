/** Times closer than this are the same moment, so that rounding cannot decide who gets a slot. */
export const instant = 1e-7;

/** Tasks of one phase that are still to be placed. */
export interface Demand {
  left: number;
  seconds: number;
  /** When the tasks placed so far end. */
  end: number;
}

const takenTimes: number[] = [];
const takenCounts: number[] = [];

/** A set of slots, as groups that fall free together. Tasks are placed a wave at a time, or many waves at once. */
export class Slots {
  steps = 0;

  /** `times` falls, so the group that is free first is last. With `timeFactor`, every task draws its own time. */
  private constructor(
    private readonly times: number[],
    private readonly counts: number[],
    private readonly timeFactor?: () => number,
  ) {}

  static of(count: number, timeFactor?: () => number): Slots {
    return new Slots([0], [count], timeFactor);
  }

  get firstFreeAt(): number {
    return this.times[this.times.length - 1]!;
  }

  /** Starts tasks as slots fall free, none before `from` and none at or after `until`. */
  place(demand: Demand, from: number, until: number): void {
    do {
      if (this.timeFactor) this.placeWaves(demand, 1, demand.seconds * this.timeFactor(), from, until);
      else this.placeWaves(demand, demand.left, demand.seconds, from, until);
    } while (demand.left > 0 && this.firstFreeAt < until - instant);
  }

  copy(): Slots {
    return new Slots(this.times.slice(), this.counts.slice(), this.timeFactor);
  }

  private placeWaves(demand: Demand, tasks: number, seconds: number, from: number, until: number): void {
    const { times, counts } = this;
    const waveEnd = Math.min(Math.max(this.firstFreeAt, from) + seconds, until - instant);
    let groups = 0;
    let taken = 0;
    let last = times.length - 1;
    do {
      const start = Math.max(times[last]!, from);
      const count = Math.min(counts[last]!, tasks - taken);
      if (groups > 0 && takenTimes[groups - 1] === start) takenCounts[groups - 1]! += count;
      else {
        takenTimes[groups] = start;
        takenCounts[groups++] = count;
      }
      taken += count;
      if ((counts[last]! -= count) === 0) {
        times.pop();
        counts.pop();
        last--;
      }
    } while (taken < tasks && last >= 0 && Math.max(times[last]!, from) < waveEnd);

    // The same slots go round again until another falls free.
    const lastStart = takenTimes[groups - 1]!;
    const horizon = Math.min(last >= 0 ? times[last]! : Infinity, until - instant);
    const fitting = seconds > 0 ? Math.ceil((horizon - lastStart) / seconds) : Infinity;
    const waves = Math.max(Math.min(Math.floor(tasks / taken), fitting), 1);
    demand.left -= waves * taken;
    demand.end = Math.max(demand.end, lastStart + waves * seconds);
    this.putBack(groups, waves * seconds);
  }

  private putBack(groups: number, delay: number): void {
    const { times, counts } = this;
    let read = times.length - 1;
    for (let group = 0; group < groups; group++) {
      times.push(0);
      counts.push(0);
    }
    let write = times.length - 1;
    for (let group = 0; group < groups; group++) {
      const time = takenTimes[group]! + delay;
      for (; read >= 0 && times[read]! < time; read--, write--) {
        times[write] = times[read]!;
        counts[write] = counts[read]!;
      }
      times[write] = time;
      counts[write--] = takenCounts[group]!;
    }
    this.steps += 2 + (3 * groups + times.length - write) / 8;
  }
}
