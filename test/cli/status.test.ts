import { setImmediate as breathe } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openStore } from '../../src/store/database.ts';
import { fakeSite } from '../support/fake-yarn.ts';

test.each([[[]], [['night']]])('status %j shows one moment, however fast a job changes state', async (target) => {
  const site = await fakeSite({ 'night.yaml': 'jobs: { a: hadoop jar x a }' });
  await site.run('submit', 'night.yaml');
  const db = openStore(site.path('state'));
  db.pragma('synchronous = OFF');
  const flip = db.prepare("UPDATE jobs SET state = iif(state = 'waiting', 'running', 'waiting')");
  for (let look = 0; look < 8; look++) {
    let shown;
    const looking = site.json('status', ...target).then((result) => (shown = result));
    for (; !shown; await Promise.race([looking, breathe()])) flip.run();
    expect(shown.jobs.map(({ state }) => state)).toEqual(Object.keys(shown.counts ?? shown.runs[0].counts));
  }
  db.close();
});
