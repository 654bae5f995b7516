import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readWorkload } from '../../src/input/workload.ts';
import { scratchDirectory } from '../support/cli.ts';

const read = (name: string, text: string) => readWorkload(join(scratchDirectory({ [name]: text }), name));
const header = 'name,maps,map_seconds,reduces,reduce_seconds';

const expected = [
  { name: 'raw clicks', maps: { tasks: 4, meanSeconds: 1.5 }, reduces: { tasks: 0, meanSeconds: 0 } },
  {
    name: 'b',
    maps: { tasks: 1, meanSeconds: 2 },
    reduces: { tasks: 3, meanSeconds: 4 },
    after: ['raw clicks'],
    weight: 2,
    deadlineSeconds: 5400,
    shuffleBytes: 2e9,
  },
];
const first = '"maps": 4, "mapSeconds": 1.5';
const second =
  '"maps": 1, "map_seconds": 2, "reduces": 3, "reduce_seconds": 4, "after": ["raw clicks"], "weight": 2, "deadline": "1h30m", "shuffle_bytes": "2GB"';

test.each([
  [
    'w.csv',
    `${header},after,weight,deadline,shuffle_bytes\nraw clicks,4,1.5,0,,,,,\nb,1,2,3,4,raw clicks,2,1h30m,2GB\n`,
  ],
  ['w.json', `[{"name": "raw clicks", ${first}}, {"name": "b", ${second}}]`],
  ['w.yaml', `jobs:\n  raw clicks: {${first}}\n  b: {${second}}\n`],
  ['no-extension', `jobs:\n  - {name: raw clicks, ${first}}\n  - {name: b, ${second}}\n`],
])('%s gives the same jobs', async (name, text) => {
  expect(await read(name, text)).toEqual(expected);
});

test.each(['a b', 'a;b', '"a, b"'])('after may be written %s', async (after) => {
  const jobs = await read('w.csv', `${header},after\na,1,1,0,0\nb,1,1,0,0\nc,1,1,0,0,${after}\n`);
  expect(jobs[2].after).toEqual(['a', 'b']);
});

test.each([
  ['w.csv', `${header}\na,1,1,0,0\na,1,1,0,0\n`, /w.csv:3: two jobs are named "a"/],
  ['w.csv', `${header}\na,1,1,2,\n`, /w.csv:2: .*no reduce_seconds/],
  ['w.csv', `${header},after\nclicks,1,1,0,0\nb,1,1,0,0,clikcs\n`, /w.csv:3: .*did you mean "clicks"/],
  ['w.csv', `${header},deadline\na,1,1,0,0,soon\n`, /w.csv:2: .*not a length of time/],
  ['w.yaml', 'jobs:\n  - name: a\n    maps: -1\n    map_seconds: 1\n', /w.yaml:3: .*at least 0/],
  ['w.yaml', 'jobs:\n  a:\n    mapz: 1\n    map_seconds: 1\n', /w.yaml:3: .*did you mean "maps"/],
  ['w.json', '[]', /no jobs/],
])('a mistake is named: %s %#', async (name, text, message) => {
  await expect(read(name, text)).rejects.toThrow(message);
});

test('a row of sums is left out, but a job that is only named like one stays', async () => {
  const rows = `${header}\na,1,1,0,0\nb,2,1,0,0\n`;
  expect(await read('w.csv', `${rows}Total,3,2,0,0\n`)).toHaveLength(2);
  expect(await read('w.csv', `${rows}totals,1,9,0,0\n`)).toHaveLength(3);
});
