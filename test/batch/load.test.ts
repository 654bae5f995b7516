import fc from 'fast-check';
import { join } from 'node:path';
import { join as shellJoin } from 'shlex';
import { expect, test } from 'vitest';
import { configuredBatches, findBatch, parseBatch } from '../../src/batch/load.ts';
import { splitWords } from '../../src/batch/words.ts';
import { loadConfig } from '../../src/config/load.ts';
import { scratchDirectory } from '../support/cli.ts';

const parse = (yaml: string) => parseBatch(yaml, 'night.yaml');

test('jobs keep their listed order, names and words', () => {
  const batch = parse(`jobs:
  20: run 010 1.10 no "a b" '$x' /in/*/{a,b} # why
  3: [run, 010, 1.10, no, '']
  <script>alert(1)</script>:
    run: |
      run one \\
        two
    after: 20`);
  expect(batch.name).toBe('night');
  expect(batch.jobs.map(({ name, step, after }) => [name, step.words, after])).toEqual([
    ['20', ['run', '010', '1.10', 'no', 'a b', '$x', '/in/*/{a,b}'], []],
    ['3', ['run', '010', '1.10', 'no', ''], []],
    ['<script>alert(1)</script>', ['run', 'one', 'two'], ['20']],
  ]);
});

test('any words survive being quoted and split', () => {
  const word = fc.string({ unit: fc.constantFrom(...'a1 \t\n\'"\\$`;&|<>(){}*?#~=!é') });
  fc.assert(
    fc.property(
      fc.array(word),
      (words) => void expect(splitWords(shellJoin(['run', ...words]))).toEqual(['run', ...words]),
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('batch-wide settings are defaults, and variables merge', () => {
  const { jobs, order, schedule } = parse(`order: MK_JR
schedule: {cron: 30 2 * * *, catch_up: ALL}
retries: 2
env: {A: batch, B: batch}
jobs:
  a: {run: x, retries: 0, env: {B: job, C: }, slow_start: 80%, deadline: 6:30 pm}
  b: {shell: x | y, reduces: 12, deadline: 90m}`);
  expect([order, schedule]).toEqual(['mk-jr', { cron: '30 2 * * *', catchUp: 'all', overlap: 'queue' }]);
  expect(jobs).toMatchObject([
    { retries: 0, env: { A: 'batch', B: 'job', C: '' }, slowStart: 0.8, deadline: { timeOfDay: '18:30' } },
    { retries: 2, reduces: 12, step: { kind: 'shell', script: 'x | y' }, deadline: { afterSeconds: 5400 } },
  ]);
});

test.each(['x $A', 'x "$A"', 'x `y`', 'x > y', 'x && y', 'x; y', 'x | y', 'x &', 'x ~/a', 'A=1 x', 'x\ny', 'x {a,$B}'])(
  '%j is pointed to shell:',
  (line) => expect(() => parse(`jobs:\n  a: ${JSON.stringify(line)}`)).toThrow(/^night.yaml:2: .*shell:/),
);

test.each([
  [
    'jobs:\n  clicks: x\n  b:\n    run: x\n    after: clikcs',
    ':5: jobs.b.after: no job is named "clikcs"; did you mean "clicks"?',
  ],
  ['jobs:\n  a: {run: x, after: b}\n  b: {run: x, after: a}', ':2: jobs.a.after: a cycle (a after b after a)'],
  ['jobs:\n  a: x\n  b: x /{date-1h}', ':3: jobs.b: "{date-1h}" is not a date placeholder'],
  ['jobs:\n  a:\n    run: x\n    output: /{date:%Q}', ':4: jobs.a.output: unknown date code "%Q"'],
  ['jobs:\n  a: x /{date - 1d}', 'not a date placeholder'],
  ["jobs:\n  a: x $'\\0'y \"", 'check its quotes'],
  ['jobs:\n  a: {run: x, shell: y}', 'both run: and shell:'],
  ['jobs:\n  a: {retries: 1}', 'nothing to do'],
  ['jobs:\n  a: {run: x, reduces: 0}', 'at least 1'],
  ['jobs:\n  a: {run: x, deadline: 6}', 'not a deadline'],
  ['jobs:\n  "a\\e": x', 'control character'],
  ['jobs:\n  a: hadoop\u00a0jar x', 'no-break space'],
  ['jobs: {}', 'add a job'],
  ['name: a/b\njobs: {a: x}', ':1: name:'],
  ['timezone: Europe/Berln\njobs: {a: x}', 'did you mean "Europe/Berlin"?'],
  ['timezone: BST\njobs: {a: x}', 'ambiguous'],
  ['schedule: 61 2 * * *\njobs: {a: x}', ':1: schedule: "61 2 * * *" is not a schedule'],
])('refuses %j', (yaml, message) => {
  expect(() => parse(yaml)).toThrow(message);
});

test('a chain of 10,000 jobs listed backwards loads', () => {
  const jobs = Array.from({ length: 10_000 }, (_, n) => `  j${n}: {run: x, after: j${n + 1}}`);
  expect(parse(['jobs:', ...jobs, '  j10000: x'].join('\n')).jobs).toHaveLength(10_001);
});

function configWith(files: Record<string, string>) {
  return loadConfig(join(scratchDirectory({ 'warpbeam.yaml': 'batches: b', ...files }), 'warpbeam.yaml'));
}

test('configured batches are the visible YAML files, each under its own name', () => {
  const files = { 'b/one.yaml': 'jobs: {a: x}', 'b/two.YML': 'jobs: {a: x}', 'b/.#one.yaml': '[', 'b/one.yaml~': '[' };
  expect(configuredBatches(configWith(files)).map(({ name }) => name)).toEqual(['one', 'two']);
  expect(() => configuredBatches(configWith({ ...files, 'b/z.yaml': 'name: one\njobs: {a: x}' }))).toThrow(
    'also named "one"',
  );
});

test('a batch is found by name although another is broken', () => {
  const files = { 'b/file.yaml': 'name: nightly\njobs: {a: x}' };
  const config = configWith({ ...files, 'b/broken.yaml': 'jobs: [' });
  expect(findBatch(config, 'nightly').name).toBe('nightly');
  expect(() => findBatch(config, 'broken')).toThrow('broken.yaml:1');
  expect(() => findBatch(configWith(files), 'nigthly')).toThrow('did you mean "nightly"?');
});
