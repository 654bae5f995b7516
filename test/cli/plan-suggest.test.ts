import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openStore } from '../../src/store/database.ts';
import { savePastRun } from '../../src/store/history.ts';
import { fakeSite } from '../support/fake-yarn.ts';

const batch = `jobs:
  clicks: hadoop jar e.jar Clicks /raw/clicks /dw/clicks/{date}
  users:
    run: hadoop jar e.jar Users /raw/users /dw/users/{date}
    after: [clicks]  # as the script had it
  rollup:
    run: hadoop jar e.jar Rollup /dw/clicks/{date} /dw/rollup/{date}
    after: [users]
  fresh:
    run: hadoop jar e.jar Fresh /raw/fresh /dw/fresh
    after: [rollup]
`;

async function siteWithHistory() {
  const site = await fakeSite({ 'n.yaml': batch });
  const db = openStore(site.path('state'));
  const lastNight = [
    ['/raw/clicks', '/dw/clicks/2027-01-01'],
    ['/raw/users', '/dw/users/2027-01-01'],
    ['/dw/clicks/2027-01-01', '/dw/rollup/2027-01-01'],
  ];
  for (const [index, [input, output]] of lastNight.entries()) {
    const run = {
      jobId: `job_1_${index}`,
      name: output,
      user: 'etl',
      queue: 'default',
      succeeded: true,
      uberized: false,
      tags: [],
    };
    const times = { submittedAt: Date.now() - 700_000, startedAt: Date.now() - 690_000, finishedAt: Date.now() };
    const work = { maps: { tasks: 4, meanSeconds: 600 }, reduces: { tasks: 1, meanSeconds: 60 } };
    savePastRun(db, { ...run, ...times, ...work, inputPaths: [input], outputPaths: [output] }, undefined);
  }
  db.close();
  return { ...site, text: () => readFileSync(site.path('n.yaml'), 'utf8') };
}

test('lists the edges with no reason, what each would save, and why the others stay', async () => {
  const site = await siteWithHistory();
  const { suggestions, kept } = await site.json('plan', 'n.yaml', '--suggest');
  expect(suggestions).toMatchObject([
    { number: 1, job: 'users', after: 'clicks' },
    { number: 2, job: 'rollup', after: 'users' },
  ]);
  for (const { savedSeconds } of suggestions)
    expect(savedSeconds).toSatisfy((seconds) => seconds > 600 && seconds < 750);
  expect(kept).toEqual([{ number: 3, job: 'fresh', after: 'rollup', reason: 'fresh has no history' }]);
  expect((await site.run('plan', 'n.yaml', '--suggest')).stdout).toMatch(
    /^1 +users +clicks +11m[^]*cannot see tables/m,
  );
  expect([site.text(), site.starts()]).toEqual([batch, []]);
});

test('applies a pick, and keeps the order that it implied for a reason', async () => {
  const site = await siteWithHistory();
  const { stdout } = await site.run('plan', 'n.yaml', '--suggest', '--apply', '1');
  expect(stdout).toMatch(/^dropped users after clicks\nadded rollup after clicks: clicks writes \/dw\/clicks/);
  expect(site.text()).toBe(batch.replace('after: [clicks]  #', '#').replace('[users]', '[users, clicks]'));
});

test.each([
  ['1,3', /edge 3 is not suggested: fresh has no history/],
  ['1,9', /there is no edge "9"/],
])('refuses --apply %s whole', async (choice, message) => {
  const site = await siteWithHistory();
  expect(await site.run('plan', 'n.yaml', '--apply', choice)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
  expect(site.text()).toBe(batch);
});
