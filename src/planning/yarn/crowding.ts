/** A job's client and ApplicationMaster take about as much processor time to start as this many tasks. */
export const launchesPerJob = 4;
/** A busy cluster always has some JVMs starting, so the task times in history already hold this much waiting. */
const usualBacklogSeconds = 5;

/** Starting a JVM takes a processor for a while. When many start at once, each waits for those before it. */
export class Crowding {
  private clearAt = 0;

  constructor(private readonly secondsEach = 0) {}

  /** The seconds that crowding adds to `count` launches made now. */
  delay(count: number, now: number): number {
    const seconds = count * this.secondsEach;
    this.clearAt = Math.max(this.clearAt, now) + seconds;
    return Math.max(this.clearAt - now - seconds / 2 - usualBacklogSeconds, 0);
  }

  copy(): Crowding {
    return Object.assign(new Crowding(this.secondsEach), this);
  }
}
