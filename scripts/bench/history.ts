import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connectCluster } from '../../src/hadoop/cluster.ts';
import { syncHistory } from '../../src/profiling/sync.ts';
import { openStore } from '../../src/store/database.ts';
import { pageOf, recordedJobPages } from '../../test/support/recorded-history.ts';

const jobs = Number(process.argv[2] ?? 20_000);
const pages = recordedJobPages('test/fixtures/hadoop-3.4.2');
const { job } = pages[''];

function serve() {
  // The recorded configuration is trimmed. A real one has about 1,200 properties in 200 KB.
  const source = ['mapred-default.xml', 'job.xml', 'hdfs://localhost:8020/history/done/2027/01/03/000000/job_conf.xml'];
  const filler = Array.from({ length: 1200 }, (_, n) => ({ name: `some.other.setting.${n}`, value: `${n}`, source }));
  pages['/conf'].conf.property.push(...filler);
  const bodies = new Map(Object.entries(pages).map(([page, body]) => [page, Buffer.from(JSON.stringify(body))]));
  const rows = Array.from({ length: jobs }, (_, n) => ({
    ...job,
    id: `job_1_${n}`,
    finishTime: job.finishTime - n * 30_000,
  }));
  const byId = new Map(rows.map((row) => [row.id, row]));
  const server = createServer(({ url = '' }, response) => {
    const { jobId, page } = pageOf(url);
    if (jobId) return response.end(page ? bodies.get(page) : JSON.stringify({ job: byId.get(jobId) }));
    const from = Number(new URL(url, 'http://history.test').searchParams.get('finishedTimeBegin'));
    response.end(JSON.stringify({ jobs: { job: rows.filter((row) => row.finishTime >= from) } }));
  }).listen(0, '127.0.0.1', () => process.send!(server.address()!));
  process.on('disconnect', () => process.exit());
}

async function measure() {
  const server = fork(process.argv[1], process.argv.slice(2));
  const [{ port }] = await once(server, 'message');
  const url = `http://127.0.0.1:${port}`;
  const directory = mkdtempSync(join(tmpdir(), 'warpbeam-bench-'));
  const db = openStore(directory);
  const config = { resourceManagers: [url], jobHistory: url, user: job.user, countVcores: false, timeoutSeconds: 60 };
  const jobHistory = connectCluster(config, directory).jobHistory!;
  const megabytes = (bytes: number) => Math.round(bytes / 1024 ** 2);
  const memory: number[] = [];
  const onProgress = (saved: number) => saved % (jobs / 10) === 0 && memory.push(megabytes(process.memoryUsage.rss()));

  for (const name of ['first', 'second']) {
    const [started, usage] = [performance.now(), process.cpuUsage()];
    const saved = await syncHistory(db, jobHistory, { clusterMb: 12_288, onProgress });
    const { user, system } = process.cpuUsage(usage);
    const [seconds, cpuSeconds] = [(performance.now() - started) / 1e3, (user + system) / 1e6].map((s) => s.toFixed(2));
    console.log(`${name} sync: ${saved} jobs in ${seconds} s, with ${cpuSeconds} s of the client's CPU`);
  }
  db.close();
  console.log(
    `resident MB after each tenth: ${memory.join(' ')}; peak ${megabytes(process.resourceUsage().maxRSS * 1024)}`,
  );
  console.log(`store: ${megabytes(statSync(db.name).size)} MB`);
  rmSync(directory, { recursive: true });
  server.disconnect();
}

await (process.send ? serve() : measure());
