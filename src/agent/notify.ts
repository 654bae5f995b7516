import axios from 'axios';
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import type { Notifier } from '../config/types.ts';
import { messageOf } from '../errors.ts';
import { updateRow } from '../store/database.ts';
import { eventsDue } from '../store/events.ts';
import type { RaisedEvent } from '../store/rows.ts';
import type { AgentContext } from './context.ts';

const timeoutMs = 20_000;
const mostTries = 10;
const firstRetryMs = 5000;

/** Hands each raised event to the notifiers that want it. One that fails is tried again, without repeating the others. */
export async function deliverEvents({ db, config, log }: Pick<AgentContext, 'db' | 'config' | 'log'>): Promise<void> {
  for (const event of eventsDue(db)) {
    const wanting = config.notify.filter((notifier) => notifier.on.includes(event.kind));
    const owed = wanting.filter((notifier) => !event.deliveredTo.includes(identityOf(notifier)));
    const results = await Promise.allSettled(owed.map((notifier) => deliver(notifier, event)));
    const done = owed.filter((_, index) => results[index]?.status === 'fulfilled');
    const failure = results.find((result) => result.status === 'rejected');
    if (failure) log.warn(`a "${event.kind}" notification was not delivered: ${messageOf(failure.reason)}`);
    const tries = event.tries + 1;
    updateRow(db, 'events', ['id', event.id], {
      tries,
      deliveredTo: [...event.deliveredTo, ...done.map(identityOf)],
      nextTryAt: failure && tries < mostTries ? Date.now() + firstRetryMs * 2 ** event.tries : undefined,
    });
  }
}

/** A digest, since a webhook's address is often its password. */
function identityOf(notifier: Notifier): string {
  return createHash('sha256').update(JSON.stringify(notifier)).digest('hex').slice(0, 12);
}

async function deliver(notifier: Notifier, { kind, batch, date, job, message, createdAt }: RaisedEvent): Promise<void> {
  const payload = { event: kind, batch, date, job, text: message, at: new Date(createdAt).toISOString() };
  if ('webhook' in notifier) {
    await axios.post(notifier.webhook, payload, { signal: AbortSignal.timeout(timeoutMs), maxRedirects: 0 });
    return;
  }
  const [program = '', ...words] = notifier.command;
  const details = { WARPBEAM_EVENT: kind, WARPBEAM_BATCH: batch, WARPBEAM_DATE: date, WARPBEAM_JOB: job };
  const env = { ...process.env, ...details, WARPBEAM_MESSAGE: message };
  await new Promise<void>((resolve, reject) => {
    const child = execFile(program, words, { env, timeout: timeoutMs, killSignal: 'SIGKILL' }, (error) =>
      error ? reject(new Error(`${program} ended with ${error.code ?? error.signal}`)) : resolve(),
    );
    child.stdin?.on('error', () => {}).end(`${message}\n`);
  });
}
