import { between, randomFor, shuffled } from '../workloads.js';
import { run } from '../../sandbox.d/client.js';

/** Hive gives a reducer a fixed amount of data. Sleeping jobs have none, so here it gets a fixed amount of work. */
const secondsPerReducer = 20;
const bytesPerReducer = 64e6;

const letter = (index) => String.fromCharCode(97 + index);
const several = (count, prefix, sizeOf) =>
  Array.from({ length: count }, (_, index) => [`${prefix}-${letter(index)}`, ...sizeOf()]);
const small = (random, count, reduceSeconds) =>
  several(count, 'small', () => [between(random, 1, 2), between(random, 3, 5), reduceSeconds()]);

/** Each job is its name, maps, seconds a map, total reduce seconds, and the jobs that it waits for. */
const sleeping = {
  'heavy-tailed': (random) => [
    ['huge', 60, 20, 160],
    ['large', 40, 20, 120],
    ['medium', 10, 12, 40],
    ['modest', 8, 10, 20],
    ...small(random, 10, () => 2),
  ],
  'reduce-heavy': (random) => [
    ['huge', 30, 15, 320],
    ['large', 20, 15, 280],
    ['medium', 10, 12, 160],
    ['modest', 8, 10, 120],
    ...small(random, 10, () => between(random, 2, 10)),
  ],
  uniform: (random) =>
    several(8, 'even', () => [between(random, 10, 14), between(random, 12, 18), between(random, 40, 80)]),
  dependencies: (random) => [
    ['extract', 12, 12, 30],
    ['clean', 16, 12, 40, ['extract']],
    ['join', 8, 12, 60, ['clean', 'lookup']],
    ['lookup', 4, 10, 10],
    ['archive', 50, 18, 80],
    ['index', 20, 15, 40],
    ['digest', 2, 5, 4, ['index']],
    ...small(random, 5, () => 2),
  ],
};

function sleepingJobs(shape, random, scale, sandbox) {
  const varied = (value) => Math.max(Math.round(value * scale * (0.9 + 0.2 * random())), Math.min(value, 2));
  return sleeping[shape](random).map(([name, listedMaps, mapSeconds, listedReduceSeconds, after = []]) => {
    const [maps, reduceSeconds] = [varied(listedMaps), varied(listedReduceSeconds)];
    return {
      name,
      after,
      size: maps * mapSeconds + reduceSeconds,
      hiveReduces: Math.ceil(reduceSeconds / secondsPerReducer),
      program: [`${sandbox.directory}/drivers.jar`, 'warpbeam.drivers.Work'],
      args: ['--maps', maps, '--map-seconds', mapSeconds, '--reduce-seconds', reduceSeconds],
    };
  });
}

/** Hadoop's own examples, on data that its own generators write once. */
function realJobs(scale, sandbox) {
  const jar = `${sandbox.directory}/examples.jar`;
  const job = (name, program, megabytes, maps, generator) => {
    const bytes = Math.round(megabytes * scale) * 1e6;
    const input = `/bench-input/${name}-${bytes}`;
    const prepare = async () => {
      const exists = await run([sandbox.hadoop, 'fs', '-test', '-e', `${input}/_SUCCESS`]).then(
        () => true,
        () => false,
      );
      if (!exists) await run([sandbox.hadoop, 'jar', jar, ...generator(bytes, maps), input]);
    };
    const hiveReduces = Math.ceil(bytes / bytesPerReducer);
    return {
      name,
      after: [],
      size: bytes,
      hiveReduces,
      program: [jar, program],
      args: [input],
      prepare,
      isSorted: program === 'terasort',
    };
  };
  const rows = (bytes, maps) => ['teragen', `-Dmapreduce.job.maps=${maps}`, bytes / 100];
  const words = (bytes, maps) => [
    'randomtextwriter',
    `-Dmapreduce.randomtextwriter.totalbytes=${bytes}`,
    `-Dmapreduce.randomtextwriter.bytespermap=${Math.floor(bytes / maps)}`,
    '-outFormat',
    'org.apache.hadoop.mapreduce.lib.output.TextOutputFormat',
  ];
  return [
    job('sort-large', 'terasort', 400, 24, rows),
    job('sort-small', 'terasort', 20, 2, rows),
    job('count-large', 'wordcount', 120, 8, words),
    job('count-small', 'wordcount', 4, 1, words),
  ];
}

export const shapeNames = [...Object.keys(sleeping), 'real'];

/** In shuffled order, but with every job after those that it waits for, as in a script that works. */
export function batchOf(shape, seed, scale, sandbox) {
  const random = randomFor(`${shape}/${seed}`);
  const jobs = shuffled(
    shape === 'real' ? realJobs(scale, sandbox) : sleepingJobs(shape, random, scale, sandbox),
    random,
  );
  const listed = new Set();
  const list = (job) => {
    for (const name of job.after) list(jobs.find((other) => other.name === name));
    listed.add(job);
  };
  jobs.forEach(list);
  return [...listed];
}
