import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTable } from '../../src/input/table.ts';
import { scratchDirectory } from '../support/cli.ts';

const read = (text) =>
  readTable(join(scratchDirectory({ 'a.csv': text }), 'a.csv'), {
    tasks: { type: 'count', min: 1, aliases: ['reducers'] },
    seconds: { type: 'number' },
    job: { type: 'text', optional: true },
  });

test.each([
  ['plain', 'tasks,seconds\n4,1486.2\n8,292.4'],
  ['BOM and CRLF', '\ufefftasks,seconds\r\n4,1486.2\r\n8,292.4\r\n'],
  ['semicolons and decimal commas', 'tasks;seconds\n4;1.486,2\n8;292,4'],
  ['tabs and an empty cell', 'tasks\tjob\tseconds\n4\t\t1\u00a0486,2\n8\t\t292,4'],
  ['a sep line', 'sep=|\ntasks|seconds\n4|1486.2\n8|292.4'],
  ['a title, units and empty rows', 'Runs; "May",\n,\ntasks,seconds\n-,s\n4,1486.2\n \n,\n8,292.4\n'],
  ['other headers', 'Notes, Seconds (s) ,REDUCERS,\nslow,"1,486.2",4.0,\n, 2.924E+02 ,８,'],
  ['all quoted', '"tasks";"seconds"\n"4";"1486.2"\n"8";"292.4"'],
  ['a pasted block', '```csv\ntasks,seconds\n4,1486.2\n# again\n8,292.4\n```'],
])('reads a file with %s', (_, text) => {
  expect(read(text).map((row) => [row.tasks, row.seconds, row.job])).toEqual([
    [4, 1486.2, undefined],
    [8, 292.4, undefined],
  ]);
});

test('rows carry their line and their text', () => {
  expect(read('title\n\njob,tasks,seconds\n\n"a, ""b""",1,2.125')).toEqual([
    { line: 5, job: 'a, "b"', tasks: 1, seconds: 2.125 },
  ]);
});

test('one cell settles the decimal mark for the others, and a count is never a fraction', () => {
  expect(read('tasks;seconds\n1;1.773\n2;969,5')[0].seconds).toBe(1773);
  expect(read('tasks;seconds\n1;1.773\n2;969.5')[0].seconds).toBe(1.773);
  expect(read('tasks,seconds\n"1,200",5')[0].tasks).toBe(1200);
});

test.each([
  ['', 'a.csv: the file is empty'],
  ['4,100', 'no header row'],
  ['tasks,seconds\n', ':1: there are no rows'],
  ['tasks,seconds (ms)\n1,2', ':1: the header has no column seconds'],
  ['tasks,seconds,Seconds\n1,2,3', 'seconds twice'],
  ['tasks,seconds\n-,min\n1,2', ':2: tasks is "-", which is not a number'],
  ['tasks;seconds\n1;1.773', ':2: seconds is "1.773", which could mean 1.773 or 1773'],
  ['tasks,seconds\n1,292,4', ':2: this row has more cells'],
  ['tasks,seconds\n1,5\n2,', ':3: seconds is empty'],
  ['tasks,seconds\n1,#N/A', 'not a number'],
  ['tasks,seconds\n1,1e999', 'not a number'],
  ['tasks,seconds\n1.5,2', 'whole number'],
  ['tasks,seconds\n0,2', 'at least 1'],
  ['tasks,seconds\n1,2\n3,"4\n5,6', ':3: a quoted cell'],
])('refuses %j with its cause', (text, message) => {
  expect(() => read(text)).toThrow(message);
});
