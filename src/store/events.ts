import type { EventKind } from '../config/types.ts';
import { insertRow, selectRows, type Store } from './database.ts';
import type { RaisedEvent, Run } from './rows.ts';

export interface EventSubject {
  run?: Pick<Run, 'batch' | 'date'>;
  job?: string;
}

/** Records an event for the notifiers, once for each kind and occasion. */
export function raiseEvent(
  db: Store,
  kind: EventKind,
  occasion: string,
  message: string,
  about: EventSubject = {},
): void {
  const now = Date.now();
  const subject = { batch: about.run?.batch, date: about.run?.date, job: about.job };
  const event = { key: `${kind}:${occasion}`, kind, ...subject, message, createdAt: now, nextTryAt: now };
  insertRow(db, 'events', event, 'INSERT OR IGNORE');
}

export function eventsDue(db: Store): RaisedEvent[] {
  const text =
    'SELECT * FROM events WHERE nextTryAt IS NOT NULL AND (tries = 0 OR nextTryAt <= ?) ORDER BY nextTryAt LIMIT 50';
  return selectRows<RaisedEvent>(db, text, [Date.now()], ['deliveredTo']);
}
