import { expect, test } from 'vitest';
import { launchRequestFor, propertiesFor } from '../../src/agent/attempt-properties.ts';
import { redirectedWords } from '../../src/calibration/redirect.ts';
import { defaultCounts, trialBatch } from '../../src/calibration/trials.ts';

const job = (args, fields = {}) => ({
  name: 'j',
  step: { kind: 'command', words: ['hadoop', 'jar', 'a.jar', ...args.split(' ')] },
  inputs: [],
  outputs: ['/dw/out'],
  ...fields,
});

test.each([
  ['/in /dw/out', '/in s/0'],
  ['/dw/out2 /old/dw/out hdfs://nn:8020/dw/out/', '/dw/out2 /old/dw/out s/0'],
  ['--output=/dw/out -Dside=/dw/out/bad -D x.y=/dw/out', '--output=s/0 -Dside=s/0/bad -D x.y=s/0'],
  ['in=/a out=/dw/out', 'in=/a out=s/0'],
])('%s is sent to scratch', (args, expected) => {
  expect(redirectedWords(job(args), 's', ['hdfs://nn/dw/out']).slice(3).join(' ')).toBe(expected);
});

test.each([
  [job('/in /dw/out', { outputs: [] }), 'declares no output'],
  [job('/in /dw'), 'is not one of its arguments'],
  [job('/in /dw/out', { outputs: ['/dw/out', '/dw/side'] }), '/dw/side is not one of its arguments'],
  [job('/dw/out --also /a,/dw/out'), 'inside another argument'],
  [job('/dw/out --also /dw/out/a,/dw/out/b'), 'inside another argument'],
  [job('/dw/out', { env: { TARGET: 'hdfs://nn/dw/out/x' } }), 'in `env:`'],
  [job('/dw/out/in /dw/out', { inputs: ['/dw/out/in'] }), 'in its own output'],
  [job('/dw/out', { inject: 'none' }), 'cannot be set'],
  [job('', { step: { kind: 'shell', script: 'hadoop jar a.jar /dw/out' } }), 'not a plain'],
])('a job that might reach its real output is refused (%#)', (spec, cause) => {
  expect(() => redirectedWords(spec, 's')).toThrow(cause);
});

test('so is one that history shows writing elsewhere, or a scratch directory in its output', () => {
  expect(() => redirectedWords(job('/dw/out /real'), 's', ['hdfs://nn/real'])).toThrow('last run wrote');
  expect(() => redirectedWords(job('/dw/out'), '/dw/out/s')).toThrow('--scratch');
});

test("the default counts span the queue, within the job's bounds", () => {
  expect(defaultCounts(23, {})).toEqual([1, 2, 4, 7, 12, 23]);
  expect(defaultCounts(640, {})).toEqual([20, 40, 80, 160, 320, 640]);
  expect(defaultCounts(640, { minReduces: 2, maxReduces: 4 })).toEqual([2, 3, 4]);
});

test("a generator's typed map count is replaced", () => {
  const generator = job('teragen -Dmapred.map.tasks=2 1000 /dw/out');
  const [trial] = trialBatch({ batch: {}, job: generator, tuned: 'maps', counts: [8], repeats: 1, scratch: 's' }).jobs;
  const { step } = launchRequestFor(trial, 'tag', propertiesFor({ spec: trial, tags: ['tag'] }));
  expect(step.words.slice(4)).toEqual(['-Dmapred.map.tasks=8', '1000', 's/1-with-8-maps/0']);
});
