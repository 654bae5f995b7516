import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { contenderNamed } from './contenders.js';
import { run } from '../../sandbox.d/client.js';
import { batchOf } from './shapes.js';

/** Digits in a row could pass for a date, and make two families one. */
const inLetters = (text) => text.replace(/\d/g, (digit) => 'abcdefghij'[digit]);

async function awaitIdle(sandbox) {
  for (let waited = 0; (await sandbox.cluster('metrics')).clusterMetrics.allocatedMB > 0; waited++) {
    if (waited > 120) throw new Error('the sandbox is busy with other jobs');
    await sleep(1000);
  }
}

/** Gives a function that stops the watch, and tells the processor seconds that the machine had used by any time. */
function watchProcessors() {
  const busyNow = () => cpus().reduce((total, { times }) => total + times.user + times.nice + times.sys + times.irq, 0);
  const samples = [{ at: 0, busy: busyNow() }];
  const timer = setInterval(() => samples.push({ at: Date.now(), busy: busyNow() }), 250).unref();
  return (time) => {
    clearInterval(timer);
    return (samples.findLast(({ at }) => at <= time).busy - samples[0].busy) / 1000;
  };
}

/** Seconds from `zero`. The finish is the ResourceManager's; the tasks are JobHistory's. */
async function timesOf(application, zero, sandbox) {
  const since = (time) => (time - zero) / 1000;
  const { tasks } = await sandbox.history(`jobs/${application.id.replace('application', 'job')}/tasks`);
  const spans = (type) =>
    tasks.task.filter((task) => task.type === type).map((task) => [since(task.startTime), since(task.finishTime)]);
  return {
    accepted: since(application.startedTime),
    masterLaunched: since(application.launchTime),
    finished: since(application.finishedTime),
    maps: spans('MAP'),
    reduces: spans('REDUCE'),
  };
}

/** One digest for each job, of its records. Only a sort's have an order to keep. */
async function takeOutputs(jobs, output, local, sandbox) {
  rmSync(local, { recursive: true, force: true });
  await run([sandbox.hadoop, 'fs', '-get', output, local]);
  await run([sandbox.hadoop, 'fs', '-rm', '-r', '-skipTrash', output]);
  const digests = jobs.map(({ name, isSorted }) => {
    const parts = readdirSync(`${local}/${name}`)
      .filter((file) => file.startsWith('part-'))
      .sort();
    const bytes = Buffer.concat(parts.map((part) => readFileSync(`${local}/${name}/${part}`)));
    return [
      name,
      createHash('sha256')
        .update(isSorted ? bytes : bytes.toString().split('\n').sort().join('\n'))
        .digest('hex'),
    ];
  });
  rmSync(local, { recursive: true });
  return Object.fromEntries(digests);
}

/** One run of one batch under one contender. The clock starts when the contender does. */
export async function measure({ shape, seed, scale, contender }, directory, sandbox) {
  const { reducers, prepare } = contenderNamed(contender);
  // Runs of one family look to warpbeam like nights of one batch, so it learns from its rivals' runs as from a script's.
  const family = inLetters(`${shape}-${seed}-${Math.round(scale * 100)}-${reducers === 'hive' ? 'hive' : 'default'}`);
  const output = `/bench/${family}/${Date.now()}`;
  const jobs = batchOf(shape, seed, scale, sandbox).map((job) => {
    const count = reducers === 'hive' ? [`-Dmapreduce.job.reduces=${job.hiveReduces}`] : [];
    const words = [sandbox.hadoop, 'jar', ...job.program, ...count, ...job.args, `${output}/${job.name}`];
    return { ...job, command: words.map(String) };
  });
  for (const job of jobs) await job.prepare?.();
  const { start, plan } = await prepare({ jobs, family, directory, sandbox });
  await awaitIdle(sandbox);

  const [zero, loadBefore] = [Date.now(), loadavg()[0]];
  const processorSecondsBy = watchProcessors();
  await start();
  await awaitIdle(sandbox);

  const applications = (await sandbox.cluster(`apps?startedTimeBegin=${zero}`)).apps.app;
  if (applications.length !== jobs.length || applications.some(({ finalStatus }) => finalStatus !== 'SUCCEEDED')) {
    throw new Error(
      `expected ${jobs.length} successful applications, found ${applications.map((each) => each.finalStatus)}`,
    );
  }
  const times = {};
  for (const application of applications) {
    const { conf } = await sandbox.history(`jobs/${application.id.replace('application', 'job')}/conf`);
    const path = conf.property.find(({ name }) => name === 'mapreduce.output.fileoutputformat.outputdir').value;
    times[path.split('/').at(-1)] = {
      ...(await timesOf(application, zero, sandbox)),
      processorSeconds: processorSecondsBy(application.finishedTime),
    };
  }
  const finishes = Object.values(times).map(({ finished }) => finished);
  return {
    startedAt: zero,
    loadBefore,
    cores: cpus().length,
    makespan: Math.max(...finishes),
    meanCompletion: finishes.reduce((a, b) => a + b) / jobs.length,
    containerSeconds: applications.reduce((total, { memorySeconds }) => total + memorySeconds, 0) / 512,
    outputs: await takeOutputs(jobs, output, `${directory}/output`, sandbox),
    times,
    plan,
  };
}
