// Measures the agent and the commands on an empty store, and on one with 10,000 queued jobs and 73,000 past ones.
// It needs a build and the sandbox, whose ResourceManager and sshd it uses. No job reaches YARN.
import Database from 'better-sqlite3';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse, stringify } from 'yaml';
import { root } from '../sandbox.d/client.js';

const command = join(root, 'dist/warpbeam.js');
const cwd = mkdtempSync(join(tmpdir(), 'warpbeam-bench-'));
const config = parse(readFileSync(join(root, '.sandbox/warpbeam.yaml'), 'utf8'));
const write = (name, content) => writeFileSync(join(cwd, name), stringify(content));
const warpbeam = (...args) =>
  execFileSync(process.execPath, [command, ...args], { cwd, maxBuffer: 2 ** 28, stdio: 'pipe' });
const print = (what, figure) => console.log(`${what.padEnd(48)}${figure}`);

function time(label, argsOf, runs = 7) {
  const times = Array.from({ length: runs }, (_, run) => {
    const start = performance.now();
    warpbeam(...argsOf(run));
    return performance.now() - start;
  });
  print(label, `${Math.round(times.sort((a, b) => a - b)[runs >> 1])} ms`);
}

function startAgent() {
  const child = spawn(process.execPath, [command, 'agent'], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  let log = '';
  child.stdout.on('data', (text) => (log += text));
  const proc = (name) => readFileSync(`/proc/${child.pid}/${name}`, 'utf8');
  const megabytes = (field) => Math.round(proc('status').match(`${field}:\\s+(\\d+)`)[1] / 1024);
  const cpuTicks = () =>
    proc('stat')
      .split(' ')
      .slice(13, 15)
      .reduce((a, b) => Number(a) + Number(b));
  return {
    async logged(text) {
      while (!log.includes(text)) await sleep(50);
    },
    async measure(label) {
      await sleep(20_000);
      const before = cpuTicks();
      await sleep(30_000);
      print(
        label,
        `${megabytes('VmRSS')} MB (peak ${megabytes('VmHWM')}), ${((cpuTicks() - before) / 30).toFixed(1)}% of a core`,
      );
    },
    stop: () => child.kill() && once(child, 'exit'),
  };
}

/** As many past jobs as a year of 200 a night, spread so that each queued job has seven or eight. */
function addHistory() {
  const db = new Database(join(cwd, 'state/warpbeam.db'));
  const insert = (table, row) =>
    db
      .prepare(`INSERT INTO ${table} (${Object.keys(row)}) VALUES (${Object.keys(row).map((key) => `@${key}`)})`)
      .run(row).lastInsertRowid;
  db.transaction(() => {
    for (let night = 0; night < 365; night++) {
      const at = Date.now() - (366 - night) * 86_400_000;
      const date = new Date(at).toISOString().slice(0, 10);
      const ended = { createdAt: at, finishedAt: at + 600_000 };
      const runId = insert('runs', {
        batch: 'night',
        date,
        timezone: 'UTC',
        kind: 'scheduled',
        origin: date,
        orderName: 'auto',
        objective: 'balanced',
        ...ended,
      });
      for (let n = night * 200; n < (night + 1) * 200; n++) {
        const [name, tag, jobId] = [`j${n % 10_000}`, `old-${n}`, `job_1_${n}`];
        const job = {
          runId,
          name,
          key: `night/${name}`,
          state: 'succeeded',
          awaitsPaths: 0,
          startedAt: at,
          finishedAt: ended.finishedAt,
          spec: '{}',
        };
        insert('attempts', {
          tag,
          jobId: insert('jobs', job),
          number: 1,
          host: 'local',
          state: 'succeeded',
          properties: '{}',
          readBack: 1,
          logsRemoved: 1,
          ...ended,
        });
        insert('applications', {
          tag,
          id: `application_1_${n}`,
          state: 'succeeded',
          diagnostics: '',
          startedAt: at + 3000,
        });
        const phase = (tasks) => ({ tasks, meanSeconds: 10 + ((n % 10_000) % 53), containerMb: 512 });
        const times = { submittedAt: at, startedAt: at + 5000, finishedAt: ended.finishedAt };
        const paths = { inputPaths: [], outputPaths: [`/out/${name}/${date}`], fingerprint: name };
        const run = {
          jobId,
          name,
          tags: [tag],
          succeeded: true,
          maps: phase(1 + ((n % 10_000) % 37)),
          reduces: phase(1 + (n % 5)),
          ...times,
          ...paths,
        };
        insert('past_runs', { jobId, lookupKey: name, finishedAt: ended.finishedAt, run: JSON.stringify(run) });
      }
    }
  })();
  db.close();
}

write('warpbeam.yaml', {
  ...config,
  state_dir: 'state',
  launch: { ...config.launch, run_dir: join(cwd, 'runs') },
  web: { port: 0 },
});
write('small.yaml', { jobs: { a: { shell: 'true' } } });
let agent = startAgent();
await agent.measure('idle agent');
time('status, empty store', () => ['status']);
await agent.stop();

addHistory();
const queued = Array.from({ length: 10_000 }, (_, n) => [
  `j${n}`,
  { run: `hadoop jar etl.jar Main /out/j${n}/{date}`, after: 'gate' },
]);
write('night.yaml', { jobs: { gate: { shell: 'sleep 3600' }, ...Object.fromEntries(queued) } });
time('submit of 10,000 jobs', () => ['submit', 'night.yaml'], 1);
const start = performance.now();
agent = startAgent();
await agent.logged('night/gate released');
print('agent start to first launch', `${((performance.now() - start) / 1000).toFixed(1)} s`);
await agent.measure('agent with 10,000 jobs queued');

time('status', () => ['status']);
time('status of the 10,000-job run', () => ['status', 'night'], 3);
time('explain', () => ['explain', 'j5000']);
write('pair.yaml', {
  cwd,
  jobs: { a: { shell: 'sleep 2; date +%s%3N >a' }, b: { shell: 'date +%s%3N >b', after: 'a' } },
});
warpbeam('run', 'pair.yaml');
print("a job's end to its dependant's start", `${readFileSync(join(cwd, 'b')) - readFileSync(join(cwd, 'a'))} ms`);
time('submit of a small batch', (run) => ['submit', 'small.yaml', '--date', `2027-02-0${run + 1}`]);
time('submit of a command', () => ['submit', '--', 'true']);
time('cancel of the 10,000-job run', () => ['cancel', 'night'], 1);
await agent.stop();
rmSync(cwd, { recursive: true });
