/** Grants are counted over spans of about this length, so that a large cluster costs no event for each container. */
const spanSeconds = 1;

/**
 * The scheduler's pace. It hands out containers on the nodes' heartbeats, by default one at a time to tasks with no
 * locality. A container that ends brings a heartbeat of its own, so the pace limits growth and not replacement. That
 * heartbeat also puts off the node's next one, by half an interval on average.
 */
export class Grants {
  /** When a request that was turned down can be met. */
  resumeAt = Infinity;
  private left = 0;
  private freed = 0;
  private spanEnd = 0;

  constructor(private readonly secondsEach = 0) {}

  advanceTo(time: number): void {
    this.freed = 0;
    if (time >= this.resumeAt) this.resumeAt = Infinity;
  }

  addFreed(containers: number, now: number): void {
    this.freed += containers;
    const putOffTo = Math.min(this.spanEnd + (containers * this.secondsEach) / 2, now + spanSeconds);
    if (now < this.spanEnd) this.spanEnd = Math.max(this.spanEnd, putOffTo);
  }

  /** How many of `wanted` are granted now. */
  take(wanted: number, now: number): number {
    if (this.secondsEach === 0) return wanted;
    if (now >= this.spanEnd) {
      this.left = Math.max(Math.round(spanSeconds / this.secondsEach), 1);
      this.spanEnd = now + this.left * this.secondsEach;
    }
    const replaced = Math.min(wanted, this.freed);
    const added = Math.min(wanted - replaced, this.left);
    this.freed -= replaced;
    this.left -= added;
    if (replaced + added < wanted) this.resumeAt = this.spanEnd;
    return replaced + added;
  }

  copy(): Grants {
    return Object.assign(new Grants(this.secondsEach), this);
  }
}
