import { expect, test } from 'vitest';
import { scratchDirectory, warpbeam } from '../support/cli.ts';

const workload =
  'name,maps,map_seconds,reduces,reduce_seconds\n1,1,4,1,5\n2,1,1,1,4\n3,1,30,1,4\n4,1,6,1,30\n5,1,2,1,3\n';
const run = (line: string) => warpbeam(line.split(' '), { cwd: scratchDirectory({ 'w.csv': workload }) });
const json = async (line: string) => JSON.parse((await run(`${line} --json`)).stdout);

test("simulate takes the paper's spelling and gives its worked case", async () => {
  expect(await json('simulate w.csv --order MK_JR --map-slots 1 --reduce-slots 1')).toMatchObject({
    order: ['2', '5', '1', '4', '3'],
    makespanSeconds: 47,
    totalCompletionSeconds: 116,
    lowerBoundSeconds: 47,
  });
});

test('with no order, all are set side by side', async () => {
  const { stdout } = await run('simulate w.csv --map-slots 1 --reduce-slots 1 --noise 10%');
  expect(stdout).toMatch(/noisy makespan.*\nfifo .*\nmk-jr +47s .*\nmk-tct-jr .*\nauto .*\nworst +1m 18s/);
  const { policies } = await json('simulate w.csv --containers 20');
  expect(policies.map(({ makespanSeconds }) => makespanSeconds)).toEqual([36, 36, 36, 36]);
});

test('slots prints the split', async () => {
  expect(await json('slots w.csv --total-slots 2 --algorithm MK_SF_JR')).toMatchObject({
    mapSlots: 1,
    reduceSlots: 1,
    makespanSeconds: 47,
  });
});

test.each([
  ['simulate w.csv --map-slots 3', /--reduce-slots/],
  ['simulate w.csv --containers 8 --map-slots 3', /cannot be used with/],
  ['simulate w.csv --containers 1', /--containers.*at least 2/],
  ['slots w.csv --total-slots many', /--total-slots.*whole number/],
])('%s is refused', async (line, message) => {
  expect(await run(line)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});
