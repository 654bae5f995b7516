import { maskSecrets } from '../batch/secrets.ts';
import { messageOf } from '../errors.ts';

/** `failed` stops jobs from running properly. With a `warning` they run, but something is lost. */
export type Status = 'ok' | 'warning' | 'failed';

export interface Finding {
  check: string;
  status: Status;
  /** What was found and, unless all is well, what to do. */
  detail: string;
}

/** Thrown by a check that has found something short of a failure. */
export class Warning extends Error {}

/** A check returns what it found, or throws what to mend. */
export async function examine(check: string, work: () => string | Promise<string>): Promise<Finding> {
  try {
    return { check, status: 'ok', detail: await work() };
  } catch (error) {
    return { check, status: error instanceof Warning ? 'warning' : 'failed', detail: maskSecrets(messageOf(error)) };
  }
}
