import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { launchChromium, openPage } from '../support/browser.ts';
import { eventually } from '../support/cli.ts';
import { fakeSite } from '../support/fake-yarn.ts';

const markup = '<script>alert(1)</script>';
const samples = 'tasks,seconds\n4,900\n8,500\n16,300\n32,220\n';

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

it('follows a batch under the agent, and shows names and logs as text', async () => {
  const untilGo = 'for _ in {1..1200}; do [ -e go ] && break; sleep 0.1; done';
  const jobs = {
    [markup]: {
      shell: `echo "<b>before</b> $DB_PASSWORD" >&2; ${untilGo}; echo after >&2`,
      env: { DB_PASSWORD: 'hunter22' },
    },
    rollup: { run: 'hadoop jar etl.jar rollup fail', after: [markup] },
  };
  const site = await fakeSite({ 'nightly.yaml': stringify({ jobs }), 'samples.csv': samples }, { web: { port: 0 } });
  const agent = await site.startAgent();
  await site.run('submit', 'nightly.yaml');
  await site.run('signatures', 'import', 'samples.csv', '--job', 'nightly/rollup');
  const link = await eventually(async () => (await site.json('ui')).url, 'the link');
  const [address, token] = link.split('#token=');

  const { page, mishaps } = await openPage(browser);
  const requested = new Set();
  page.on('request', (request) => requested.add(new URL(request.url()).origin));
  const shows = (scope, text) => page.locator(scope, { hasText: text }).first().waitFor({ timeout: 60_000 });
  await page.goto(link);
  await shows('tr', `${markup}running`);
  await shows('tr', `rollupwaitingafter ${markup}`);
  expect(page.url()).not.toContain(token);

  await page.getByRole('img', { name: 'Plan against actual' }).hover({ position: { x: 400, y: 22 } });
  await shows('.tip', markup);

  const { page: jobPage, mishaps: jobMishaps } = await openPage(browser);
  await jobPage.goto(link);
  await jobPage.getByRole('link', { name: markup }).click();
  const logShows = (text) => jobPage.getByRole('log').filter({ hasText: text }).waitFor({ timeout: 60_000 });
  await logShows('<b>before</b> ***');

  writeFileSync(site.path('go'), '');
  await logShows(/^<b>before<\/b> \*\*\*\nafter\n$/);
  await shows('tr', `${markup}succeeded`);
  await shows('code', 'warpbeam rerun nightly --failed');

  await page.getByRole('link', { name: 'Signatures' }).click();
  await page.locator('section', { hasText: 'nightly/rollup' }).locator('canvas').first().waitFor();
  expect([...mishaps, ...jobMishaps]).toEqual([]);
  expect([...requested]).toEqual([new URL(address).origin]);
  expect(agent.output.stdout + agent.output.stderr).not.toContain(token);

  const { page: stranger } = await openPage(browser);
  await stranger.goto(address);
  expect(await stranger.getByRole('alert').textContent()).toContain('warpbeam ui');

  agent.child.kill('SIGTERM');
  await jobPage.getByRole('alert').filter({ hasText: 'does not answer' }).first().waitFor();
});

it('writes files that draw their charts offline, and read without scripts', async () => {
  const site = await fakeSite({
    'nightly.yaml': stringify({ jobs: { [markup]: 'hadoop jar etl.jar one', two: 'hadoop jar etl.jar two' } }),
    'workload.csv': `name,maps,map_seconds,reduces,reduce_seconds\n${markup},8,30,2,10\ntwo,2,5,4,60\n`,
    'samples.csv': samples,
  });
  await site.run('run', 'nightly.yaml');
  const commands = [
    [['report'], markup],
    [['plan', 'nightly.yaml'], markup],
    [['simulate', 'workload.csv', '--containers', '6'], markup],
    [['fit', 'samples.csv'], 'Recommended: '],
  ];
  const drawn = await openPage(browser, { offline: true });
  const stripped = await openPage(browser, { javaScriptEnabled: false });
  for (const [words, expected] of commands) {
    const file = site.path(`${words[0]}.html`);
    expect(await site.run(...words, '--html', file)).toMatchObject({ code: 0 });
    for (const { page } of [drawn, stripped]) {
      await page.goto(pathToFileURL(file).href);
      expect(await page.locator('main').innerText()).toContain(expected);
    }
    await drawn.page.locator('canvas').first().waitFor();
  }
  expect(drawn.mishaps).toEqual([]);
});
