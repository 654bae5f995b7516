// Times the live page on a made-up night of 1,000 jobs with ten nights before it. Run `npm run build` first.
import { build } from 'esbuild';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const root = join(import.meta.dirname, '../..');
const outfile = join(root, '.bench/page-parts.js');
const modules = ['test/support/night', 'test/support/browser', 'src/store/database', 'src/web/server', 'src/web/link'];
const contents = modules.map((path) => `export * from './${path}.ts';`).join('\n');
await build({ stdin: { contents, resolveDir: root }, outfile, bundle: true, format: 'esm', packages: 'external' });
const { launchChromium, openStore, planJob, queueRun, readLink, recordAttempt, startWebServer } = await import(outfile);

const stateDir = mkdtempSync(join(tmpdir(), 'warpbeam-bench-'));
const db = openStore(stateDir);
const jobs = Object.fromEntries(
  Array.from({ length: 1000 }, (_, n) => [`j${n}`, { after: n % 4 ? [`j${n - 1}`] : [] }]),
);
for (let nightsAgo = 10; nightsAgo >= 0; nightsAgo--) {
  const start = Date.now() - nightsAgo * 86_400_000 - 800 * 20_000;
  db.transaction(() => {
    const { ids } = queueRun(db, jobs, { date: new Date(start).toISOString().slice(0, 10) });
    for (const [n, id] of Object.values(ids).entries()) {
      const startedAt = start + n * 20_000;
      planJob(db, id, startedAt, 18);
      if (nightsAgo > 0 || n < 800) recordAttempt(db, id, { startedAt, seconds: 19, application: { startedAt } });
    }
  })();
}

const config = { stateDir, web: { host: '127.0.0.1', port: 0, allowedHosts: [] } };
const server = await startWebServer({ db, config, isHealthy: () => true });
const { token } = readLink(stateDir);
const browser = await launchChromium();

async function medianMs(work) {
  const times = [];
  for (let turn = 0; turn < 5; turn++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return Math.round(times.sort((a, b) => a - b)[2]);
}

const headers = { authorization: `Bearer ${token}` };
const answerMs = await medianMs(async () => (await fetch(`${server.url}api/night`, { headers })).text());
const page = await browser.newPage();
const loadMs = await medianMs(async () => {
  await page.goto('about:blank');
  await page.goto(`${server.url}#token=${token}`);
  await page.locator('canvas').first().waitFor();
});
console.log(`1,000 jobs: the agent answers in ${answerMs} ms; the page is drawn in ${loadMs} ms (medians of 5)`);
await Promise.all([browser.close(), server.close()]);
rmSync(stateDir, { recursive: true });
