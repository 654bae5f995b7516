import fc from 'fast-check';
import { expect, test } from 'vitest';
import { afterIndexes, dependencyOrder } from '../../src/batch/dependency-order.ts';
import { pathEdges } from '../../src/batch/path-order.ts';

const job = (name: string, line: string, more = {}) => ({
  name,
  step: { kind: 'command', words: `hadoop jar /opt/etl.jar Main ${line}`.trim().split(' ') },
  ...{ after: [], inputs: [], outputs: [], waitFor: [], ...more },
});
const shell = (name: string, script: string, more = {}) => job(name, '', { step: { kind: 'shell', script }, ...more });
const edges = (jobs, learned = {}) =>
  pathEdges(jobs, new Map(Object.entries(learned))).map(({ before, after }) => `${before}<${after}`);

test.each([
  ['/dw/a', '/dw/a/part-0'],
  ['hdfs://nn:8020/dw/a/', '/dw//a'],
  ['/dw/a/2027', '/dw/*/202?'],
  ['/dw/a', '/dw/{a,b}'],
  ['/dw/a/x', '/dw/{a/x,b/y}'],
  ['/dw/a', '/other,/dw/a'],
  ['--to=/dw/a', '-Dside.file=/dw/a'],
  ['s3a://bucket/a', 's3://bucket/a/b'],
  ['/user/etl/out/a', 'out/a'],
  ['in mid', 'mid out'],
  ['/dw/lookup', '-files hdfs:///dw/lookup#link /x'],
])('%s and %s keep their order', (first, second) => {
  expect(edges([job('a', first), job('b', second)])).toEqual(['a<b']);
});

test.each([
  ['/dw/a', '/dw/ab'],
  ['/dw/2027-01-01', '/dw/2027-01-02'],
  ['/dw/a', '/dw/b*'],
  ['s3a://one/a', 's3a://two/a'],
  ['-libjars /lib/x /a daily', '-libjars /lib/x /b daily'],
  ['-input /raw -output /a', '--input=/raw --output=/b'],
])('%s and %s are free', (first, second) => {
  expect(edges([job('a', first), job('b', second)])).toEqual([]);
});

test('a shared input orders jobs only until it is known to be one', () => {
  const jobs = ['a', 'b'].map((name) => job(name, `/raw/2027-01-03 /dw/${name}/2027-01-03`));
  const lastNight = (name) => ({ inputs: ['hdfs://nn/raw/2027-01-02'], outputs: [`hdfs://nn/dw/${name}/2027-01-02`] });
  expect(pathEdges(jobs, new Map())[0].reason).toBe('a may write /raw/2027-01-03 and b may write /raw/2027-01-03');
  expect(edges([...jobs, job('c', '/dw/b/2027-01-03')], { a: lastNight('a'), b: lastNight('b') })).toEqual(['b<c']);
  expect(edges(jobs.map((each) => ({ ...each, inputs: ['/raw/2027-01-03'] })))).toEqual([]);
});

test('history shows a path that no argument names', () => {
  const jobs = [job('a', ''), job('b', '/dw/2027/01/03/a'), job('c', '/dw/2027/01/03/c')];
  expect(edges(jobs, { a: { inputs: [], outputs: ['hdfs://nn/dw/2027/01/02/a'] } })).toEqual(['a<b']);
});

test.each([
  'hadoop fs -rm -r /dw/a >/dev/null',
  'hive -e "LOAD DATA INPATH \'/dw/a/x\'"',
  'BASE=/dw\nhadoop fs -rm "$BASE"/a',
  'hadoop fs -rm ${OUT}/a',
  'hadoop fs -rm /dw/$(cat name)',
])('the shell step %j may write', (script) => {
  const reader = job('b', '', { inputs: ['/dw/a'] });
  expect(edges([shell('a', script, { env: { OUT: '/dw' } }), reader])).toEqual(['a<b']);
});

test('programs, devices and comments in scripts order nothing', () => {
  const script = '# reads /dw\n/opt/etl/load.sh 2>/dev/null | /usr/bin/tr / _\n/opt/hadoop/bin/hadoop version';
  expect(edges([shell('a', script), shell('b', script)])).toEqual([]);
});

test('`after` wins, and the jobs that it does not speak of stay ordered', () => {
  expect(edges([job('a', '/x', { after: ['b'] }), job('b', '/x'), job('c', '/x')])).toEqual(['a<c']);
  expect(edges([job('a', '/p', { after: ['c'] }), job('b', '/y'), job('c', '/y')])).toEqual(['b<c']);
});

test('every conflicting pair is ordered, and there is never a cycle', () => {
  const paths = fc.subarray(['/a', '/a/x', '/a/y', '/b', '/b/x'], { maxLength: 2 });
  const spec = fc.record({
    inputs: paths,
    outputs: paths,
    rank: fc.nat(20),
    follows: fc.array(fc.nat(7), { maxLength: 1 }),
  });
  const overlap = (ps, qs) => ps.some((p) => qs.some((q) => p.startsWith(q) || q.startsWith(p)));
  fc.assert(
    fc.property(fc.array(spec, { maxLength: 8 }), (specs) => {
      const jobs = specs.map(({ inputs, outputs, rank, follows }, n) =>
        job(`${n}`, '', { inputs, outputs, after: follows.filter((other) => specs[other]?.rank < rank).map(String) }),
      );
      const before = afterIndexes(jobs);
      for (const edge of pathEdges(jobs, new Map())) before[Number(edge.after)].push(Number(edge.before));
      expect(dependencyOrder(before).cycle).toBeUndefined();
      const follows = (late, early) => before[late].some((other) => other === early || follows(other, early));
      jobs.forEach((a, i) =>
        jobs.forEach((b, j) => {
          if (i !== j && overlap(a.outputs, [...b.inputs, ...b.outputs]))
            expect(follows(i, j) || follows(j, i)).toBe(true);
        }),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['share an input', (n) => ({ inputs: ['/raw'], outputs: [`/dw/${n}`] }), 0],
  ['write one path', () => ({ outputs: ['/dw'] }), 9999],
  [
    'write under a directory and then read it',
    (n) => (n < 5000 ? { outputs: [`/dw/${n}`] } : { inputs: ['/dw'] }),
    9999,
  ],
])('10,000 jobs that %s make few edges', (_, paths, count) => {
  expect(edges(Array.from({ length: 10_000 }, (_, n) => job(`j${n}`, '', paths(n))))).toHaveLength(count);
});

test('a shell step that is one job and its logging counts as that job', () => {
  const logged = (name: string, paths: string) =>
    shell(name, `echo ${name} >> /etl/n.log\nhadoop jar e.jar A ${paths} >> /etl/n.log 2>&1`);
  const jobs = [logged('a', '/in /dw/a'), logged('b', '/in /dw/b'), logged('c', '/dw/a /dw/c')];
  const learned = { a: { inputs: ['/in'], outputs: ['/dw/a'] }, b: { inputs: ['/in'], outputs: ['/dw/b'] } };
  expect(edges(jobs, learned)).toEqual(['a<c']);
  expect(edges([jobs[0], shell('mail', 'mail etl < /etl/n.log')], learned)).toEqual(['a<mail']);
});
