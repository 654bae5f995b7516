import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadBatch } from '../../../src/batch/load.ts';
import { rewriteAfter } from '../../../src/batch/suggest/edit-after.ts';
import { scratchDirectory } from '../../support/cli.ts';

function rewrite(file: string, after: string[]) {
  const batch = loadBatch(file);
  rewriteAfter(batch, new Map(batch.jobs.map((job) => [job.name, job.name === 'c' ? after : job.after])));
  return readFileSync(file, 'utf8');
}

const fileWith = (text: string) => join(scratchDirectory({ 'n.yaml': text }), 'n.yaml');
const head =
  "# top\nx-base: &base {after: [b]}\njobs:\n  a:   'true'  # odd spacing\n  b: [sleep, 010]\n  '1, 2': x\n  c:\n";

test.each([
  ['    run: x\n    after: [a, b]  # why\n', ['a'], '    run: x\n    after: [a]  # why\n'],
  ['    after: b\n    run: x\n', [], '    run: x\n'],
  ['    run: x\n    after: [b]', [], '    run: x\n'],
  ['    run: x\n    after: [b] # why\n', [], '    run: x\n    # why\n'],
  ['    run: x\n    after: b\n', ['a', '1, 2'], '    run: x\n    after: [a, "1, 2"]\n'],
  [
    '    after:\n      - a # one\n      - b\n    run: x\n',
    ['1, 2'],
    '    after:\n      - "1, 2"\n      # one\n    run: x\n',
  ],
  ['    after:\n    - a\n    - b\n    run: x\n', [], '    run: x\n'],
  ['    after: [a, # one\n      b]\n    run: x\n', ['a'], '    after: [a] # one\n    run: x\n'],
  ['    <<: *base\n    run: x\n', [], '    after: []\n    <<: *base\n    run: x\n'],
  ['    {"run": "x", "after": ["b"]}\n', ['a'], '    {"run": "x", "after": ["a"]}\n'],
])('changes only the list in %j', (job, after, expected) => {
  const windows = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  expect(rewrite(fileWith(head + job), after)).toBe(head + expected);
  expect(rewrite(fileWith(windows(head + job)), after)).toBe(windows(head + expected));
});

test('keeps a link and the mode', () => {
  const file = fileWith(`${head}    {run: x, after: b}`);
  chmodSync(file, 0o640);
  symlinkSync(file, `${file}.yml`);
  expect(rewrite(`${file}.yml`, [])).toContain('{run: x, after: []}');
  expect([lstatSync(`${file}.yml`).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([true, 0o640]);
});

test('leaves the file alone where the edit would change another job too', () => {
  const text = `${head}    run: x\n    after: &shared [a, b]\n  d: {run: x, after: *shared}\n`;
  const file = fileWith(text);
  expect(() => rewrite(file, ['a'])).toThrow(/left unchanged: jobs share an after: list/);
  expect([readFileSync(file, 'utf8'), readdirSync(join(file, '..'))]).toEqual([text, ['n.yaml']]);
});
