import { expect, test } from 'vitest';
import { z } from 'zod';
import { InputError } from '../../src/errors.ts';
import { anyText, integer, orderedMapping, text } from '../../src/input/fields.ts';
import { parseYaml } from '../../src/input/yaml.ts';

const read = (yaml: string, schema: z.ZodType = z.unknown()) => parseYaml(yaml, 'f.yaml', schema);

test('scalars stay as typed', () => {
  const words = ['010', '1.10', 'no', 'null', '~', '0x1F', '1e3', '2027-01-03', '06:00'];
  expect(read(`[${words.join(', ')}]`)).toEqual(words);
  expect(read('{\n\t"a": 1.10,\n\t"b": [true]\n}')).toEqual({ a: '1.10', b: ['true'] });
});

test("a mapping's own keys beat merged ones, and the first merge beats the second", () => {
  const yaml = 'x-a: &a {p: 1, q: 1}\nx-b: &b {q: 2, r: 2}\nbefore: {p: 0, <<: [*a, *b]}\nafter: {<<: *a, p: 0}';
  expect(read(yaml)).toEqual({ before: { p: '0', q: '1', r: '2' }, after: { p: '0', q: '1' } });
});

test('an ordered mapping keeps numeric and special names where they were listed', () => {
  const mapping = read('b: x\n10: x\n__proto__: x\n2: x\n02: x', orderedMapping(text, anyText)) as Map<string, string>;
  expect([...mapping.keys()]).toEqual(['b', '10', '__proto__', '2', '02']);
});

const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`).join(', ')}]`);

test.each([
  ['a:\n\tb: 1', /^f.yaml:2: a tab/],
  ['a: 1\nb: 2\na: 3', /^f.yaml:3: duplicate key "a"/],
  ['a: 1\nb: echo done: yes', /^f.yaml:2: .*quotes/],
  ['a: 1\nb: */5 * * * *', /^f.yaml:2: .*quotes/],
  ['a: ! grep x', /leading !/],
  ['a: 1\n---\nb: 2', /^f.yaml:3: a second YAML document/],
  ['a: "x\\0"', /NUL/],
  ['a: "C:\\data"', /single quotes/],
  ['a: one \\\n  two', /^f.yaml:1: YAML joins these lines/],
  ['a: 1\nb:\u00a02\nc: 3', /^f.yaml:2: .*no-break space/],
  ['```yaml\na: 1\n```', /^f.yaml:1: a Markdown fence/],
  ['\n'.repeat(2_000_001), /tokens/],
  ['a: &a [*a]', /no anchor/],
  ['['.repeat(1_000_000), /nested more than 32/],
  [['a0: &a0 x', ...bomb].join('\n'), /aliases expand/],
])('refuses bad YAML %#', (yaml, message) => {
  expect(() => read(yaml)).toThrow(
    expect.toSatisfy((error) => error instanceof InputError && message.test(error.message)),
  );
});

test('schema errors give the line, the key and the fix', () => {
  const schema = z.strictObject({ items: z.array(z.strictObject({ max_count: integer({ min: 1 }) })) });
  expect(() => read('items:\n  - max_count: 1\n  - maxCount: 2', schema)).toThrow(
    /^f.yaml:3: items\[2\]: unknown key "maxCount"; did you mean "max_count"\?/,
  );
  expect(() => read('items:\n  - max_count: 0', schema)).toThrow('f.yaml:2: items[1].max_count: 0 is too small');
  expect(() => read('colour: red', schema)).toThrow('the keys here are items');
  expect(() => read('items: 3', schema)).toThrow('expected a list, found a single value');
});
