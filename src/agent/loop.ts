import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats some work with a pause between turns, so turns never overlap. The work must not throw. */
export class Loop {
  readonly ended: Promise<void>;
  private pause = new AbortController();
  private lastTurn = performance.now();

  constructor(work: () => Promise<unknown>, pauseSeconds: () => number, stop: AbortSignal) {
    stop.addEventListener('abort', () => this.wake());
    this.ended = (async () => {
      while (!stop.aborted) {
        this.pause = new AbortController();
        await work();
        this.lastTurn = performance.now();
        await sleep(pauseSeconds() * 1000, undefined, { signal: this.pause.signal }).catch(() => {});
      }
    })();
  }

  /** Starts the next turn now, or straight after the one in progress. */
  wake(): void {
    this.pause.abort();
  }

  get secondsSinceLastTurn(): number {
    return (performance.now() - this.lastTurn) / 1000;
  }
}

/** Waits for some work, but only for so long. The work itself goes on. */
export async function atMost<T>(seconds: number, work: Promise<T>): Promise<T | undefined> {
  const timer = new AbortController();
  try {
    return await Promise.race([work, sleep(seconds * 1000, undefined, { signal: timer.signal })]);
  } finally {
    timer.abort();
  }
}
