import { maskSecrets } from '../batch/secrets.ts';
import { AuthenticationError, messageOf } from '../errors.ts';
import type { Store } from '../store/database.ts';
import { raiseEvent } from '../store/events.ts';
import { setSetting } from '../store/settings.ts';
import type { Log } from './log.ts';

interface Problem {
  message: string;
  refusedCredentials: boolean;
  failures: number;
  nextTry: number;
}

const longestBackOffMs = 10_000;
/** Slow enough not to lock an account. */
const longestCredentialsBackOffMs = 120_000;

/** What is failing at present. Each source is logged when it breaks and when it recovers, and is tried less often between. */
export class Problems {
  private readonly current = new Map<string, Problem>();

  constructor(
    private readonly db: Store,
    private readonly log: Log,
  ) {
    this.publish();
  }

  /** Gives undefined when the work fails, or is skipped because it failed a moment ago. */
  async guard<T>(source: string, work: () => T | Promise<T>): Promise<T | undefined> {
    if (performance.now() < (this.current.get(source)?.nextTry ?? 0)) return undefined;
    try {
      const result = await work();
      this.clear(source);
      return result;
    } catch (error) {
      this.report(source, error);
      return undefined;
    }
  }

  report(source: string, error: unknown): void {
    const before = this.current.get(source);
    const message = maskSecrets(messageOf(error));
    const refusedCredentials = error instanceof AuthenticationError;
    const failures = (before?.failures ?? 0) + 1;
    const backOffMs = refusedCredentials
      ? Math.min(2000 * 2 ** failures, longestCredentialsBackOffMs)
      : Math.min(125 * 2 ** failures, longestBackOffMs);
    this.current.set(source, { message, refusedCredentials, failures, nextTry: performance.now() + backOffMs });
    if (before?.message !== message) this.log.warn(`${source}: ${message}`);
    this.publish(refusedCredentials && !before?.refusedCredentials ? `${source}: ${message}` : undefined);
  }

  clear(source: string): void {
    if (!this.current.delete(source)) return;
    this.log.info(`${source}: working again`);
    this.publish();
  }

  has(source: string): boolean {
    return this.current.has(source);
  }

  private publish(refusal?: string): void {
    try {
      setSetting(
        this.db,
        'problems',
        Object.fromEntries([...this.current].map(([key, { message }]) => [key, message])),
      );
      if (refusal) raiseEvent(this.db, 'paused', String(Date.now()), `work waits until this is mended. ${refusal}`);
    } catch (error) {
      this.log.debug(`the store took no note of a problem: ${messageOf(error)}`);
    }
  }
}
