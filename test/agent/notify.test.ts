import nock from 'nock';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deliverEvents } from '../../src/agent/notify.ts';
import { eventsDue, raiseEvent } from '../../src/store/events.ts';
import { scratchDirectory } from '../support/cli.ts';
import { scratchStore } from '../support/store.ts';

test('a notifier that fails is tried again without repeating the others, and the message stays text', async () => {
  const db = scratchStore();
  const told = join(scratchDirectory(), 'told');
  const notify = [
    { on: ['failed'], command: ['tee', '-a', told] },
    { on: ['failed'], webhook: 'http://127.0.0.1:9/hook' },
    { on: ['lost'], command: ['false'] },
  ];
  const bodies = [];
  nock('http://127.0.0.1:9')
    .post('/hook')
    .reply(500)
    .post('/hook', (body) => bodies.push(body))
    .reply(200);
  const context = { db, config: { notify }, log: { warn() {} } };
  const text = 'night/$(id) "failed"';
  raiseEvent(db, 'failed', 'once', text, { run: { batch: 'night', date: '2027-01-01' }, job: '$(id)' });

  await deliverEvents(context);
  expect(eventsDue(db)).toEqual([]);
  db.exec('UPDATE events SET nextTryAt = 0');
  await deliverEvents(context);
  expect(readFileSync(told, 'utf8')).toBe(`${text}\n`);
  expect(bodies.at(-1)).toMatchObject({ event: 'failed', batch: 'night', date: '2027-01-01', job: '$(id)', text });
  expect(db.prepare('SELECT nextTryAt FROM events').all()).toEqual([{ nextTryAt: null }]);
});
