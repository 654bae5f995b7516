import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';
import { root, run } from '../../sandbox.d/client.js';

// Each contender takes the batch and does what it needs beforehand, off the clock. It returns `start`, which runs the jobs.

const sequential = ({ jobs }) => ({
  async start() {
    for (const { command } of jobs) await run(command);
  },
});

const allAtOnce = ({ jobs }) => ({
  start() {
    const ends = new Map();
    for (const { name, after, command } of jobs) {
      ends.set(
        name,
        Promise.all(after.map((parent) => ends.get(parent))).then(() => run(command)),
      );
    }
    return Promise.all(ends.values());
  },
});

/** One xargs for each level of dependencies. */
const xargs = ({ jobs }, width) => ({
  async start() {
    const levelOf = ({ after }) =>
      Math.max(0, ...jobs.filter(({ name }) => after.includes(name)).map((job) => levelOf(job) + 1));
    for (let level = 0; jobs.some((job) => levelOf(job) === level); level++) {
      const lines = jobs
        .filter((job) => levelOf(job) === level)
        .map(({ command }) => command.map((word) => `"${word}"`).join(' '));
      await run(['xargs', '-P', width, '-L', 1, 'env'], { input: lines.join('\n') });
    }
  },
});

async function luigi({ jobs }, workers) {
  const environment = `${root}/.bench/luigi`;
  if (!existsSync(`${environment}/bin/luigi`)) {
    await run(['python3', '-m', 'venv', environment]);
    await run([`${environment}/bin/pip`, 'install', 'luigi==3.6.0']);
  }
  const command = [`${environment}/bin/python`, `${import.meta.dirname}/luigi_batch.py`, workers];
  return { start: () => run(command, { input: JSON.stringify(jobs) }) };
}

/** Told the true sizes. Each job goes as soon as the one before it is accepted. */
const smallestFirst = ({ jobs }) => ({
  async start() {
    const [running, done] = [new Map(), new Set()];
    const left = jobs.toSorted((a, b) => a.size - b.size);
    while (left.length > 0) {
      const index = left.findIndex(({ after }) => after.every((name) => done.has(name)));
      if (index < 0) {
        await Promise.race([...running].filter(([name]) => !done.has(name)).map(([, end]) => end));
        continue;
      }
      const [{ name, command }] = left.splice(index, 1);
      await new Promise((accepted, fail) => {
        const lateReducers = command.toSpliced(4, 0, '-Dmapreduce.job.reduce.slowstart.completedmaps=1');
        const end = run(lateReducers, { onErrorText: (text) => text.includes('Submitted application') && accepted() });
        running.set(
          name,
          end.then(() => done.add(name), fail),
        );
      });
    }
    await Promise.all(running.values());
  },
});

const warpbeam =
  (settings) =>
  async ({ jobs, family, directory, sandbox }) => {
    const home = `${directory}/${family}`;
    mkdirSync(home, { recursive: true });
    const config = parse(readFileSync(`${sandbox.directory}/warpbeam.yaml`, 'utf8'));
    const own = {
      state_dir: `${home}/state`,
      launch: { ...config.launch, run_dir: `${home}/runs` },
      web: { enabled: false },
    };
    writeFileSync(`${home}/warpbeam.yaml`, stringify({ ...config, ...own }));
    const entries = jobs.map(({ name, after, command }) => [
      name,
      { run: ['hadoop', ...command.slice(1)], after, reduces: settings.reduces },
    ]);
    const { order, objective } = settings;
    writeFileSync(`${home}/bench.yaml`, stringify({ order, objective, jobs: Object.fromEntries(entries) }));
    const call = (verb) =>
      run([
        process.execPath,
        `${root}/dist/warpbeam.js`,
        verb,
        `${home}/bench.yaml`,
        '--config',
        `${home}/warpbeam.yaml`,
        '--json',
      ]);
    return { plan: JSON.parse(await call('plan')), start: () => call('run') };
  };

const contenders = {
  sequential: { kind: 'rival', prepare: sequential },
  'all-at-once': { kind: 'rival', prepare: allAtOnce },
  'xargs-N': { kind: 'rival', prepare: xargs },
  'luigi-N': { kind: 'rival', prepare: luigi },
  'smallest-first': { kind: 'oracle', prepare: smallestFirst },
  'mk-jr': { kind: 'warpbeam', prepare: warpbeam({ order: 'mk-jr' }) },
  'mk-tct-jr': { kind: 'warpbeam', prepare: warpbeam({ order: 'mk-tct-jr' }) },
  auto: { kind: 'warpbeam', prepare: warpbeam({}) },
  'auto-makespan': { kind: 'warpbeam', prepare: warpbeam({ objective: 'makespan' }) },
  'auto-tuned': { kind: 'warpbeam', reducers: 'tuned', prepare: warpbeam({ reduces: 'auto' }) },
};

export const contenderNames = Object.keys(contenders);

/** Reducer counts follow Hive's rule, or Hadoop's default of one where the name ends in `:default`. */
export function contenderNamed(name) {
  const [, base, width, suffix] = /^(.*?)(?:-(\d+))?(:default)?$/.exec(name);
  const contender = contenders[width ? `${base}-N` : base];
  if (!contender || base.endsWith('-N'))
    throw new Error(`unknown contender ${name}; use ${contenderNames.join(', ')}, with a number for N`);
  return { reducers: suffix ? 'default' : 'hive', ...contender, prepare: (batch) => contender.prepare(batch, width) };
}
