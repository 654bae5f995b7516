import { expect, test } from 'vitest';
import { parseChoice, parseDuration, parseInteger, parseNumber, parseSize } from '../../src/input/values.ts';

test.each([
  [parseDuration, { '500ms': 0.5, '90': 90, '1h30m': 5400, '1H 30 min': 5400, '1.5h': 5400, '7 days': 604_800 }],
  [parseSize, { '10GB': 1e10, '1.5TiB': 1.5 * 2 ** 40, '2 g': 2 ** 31, '1,000,000': 1e6, '512': 512 }],
  [parseInteger, { '010': 10, '1,000': 1000, '4.0': 4, '+3': 3 }],
  [parseNumber, { '0,5': 0.5, '0,125': 0.125, '1e3': 1000, '.5': 0.5 }],
])('%o reads the usual spellings', (parse, cases) => {
  for (const [typed, value] of Object.entries(cases)) expect(parse(typed), typed).toBe(value);
});

test.each([
  [parseDuration, ['', '1h30', '1:30', '-5s', '3 months', 'soon']],
  [parseSize, ['', 'GB', '10XB', '1,500GB']],
  [parseInteger, ['', '1.5', '1.000', '0x10', '1,00', '9'.repeat(30)]],
  [parseNumber, ['', '1,500', 'NaN', '1e999']],
])('%o refuses what it would have to guess', (parse, cases) => {
  for (const typed of cases) expect(() => parse(typed), typed).toThrow(/write/);
});

test("a choice may be spelt the paper's way", () => {
  expect(parseChoice('MK_TCT_JR', ['mk-jr', 'mk-tct-jr'], 'order')).toBe('mk-tct-jr');
  expect(() => parseChoice('fofi', ['auto', 'fifo'], 'order')).toThrow('unknown order "fofi"');
  expect(() => parseChoice('ffio', ['auto', 'fifo'], 'order')).toThrow('did you mean "fifo"?');
});
