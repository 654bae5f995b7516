import { describe, expect, test, vi } from 'vitest';
import { inputPathsOf, measureInputs } from '../../src/profiling/input-size.ts';
import { pastRun } from '../support/past-run.ts';

const step = (line: string) => ({ kind: 'command' as const, words: `hadoop jar /opt/x.jar X ${line}`.split(' ') });
const read = (...paths: string[]) => pastRun({ inputPaths: paths.map((path) => `hdfs://nn:8020${path}`) });

describe('inputPathsOf', () => {
  test('takes what the job declares first', () => {
    expect(inputPathsOf(step('/a /b'), ['/declared'], read('/a'))).toEqual(['/declared']);
  });

  test("gives tonight's spelling of what was read last time, and not the output", () => {
    const last = read('/raw/2027-01-01', '/raw/2027-01-02', '/user/etl/ref');
    const paths = inputPathsOf(step('/raw/2027-01-02,/raw/2027-01-03 ref /raw/2027-01-04'), [], last);
    expect(paths).toEqual(['/raw/2027-01-02', '/raw/2027-01-03', 'ref']);
  });

  test('keeps a fixed path that the driver adds, and gives up on a dated one', () => {
    expect(inputPathsOf(step('/a /out'), [], read('/a', '/ref'))).toEqual(['/a', 'hdfs://nn:8020/ref']);
    expect(inputPathsOf(step('/a /out'), [], read('/a', '/ref/2027-01-02'))).toEqual([]);
  });

  test('guesses for a job never seen', () => {
    expect(inputPathsOf(step('-libjars /opt/y.jar /a /b /out'), [])).toEqual(['/a', '/b']);
    expect(inputPathsOf(step('-output /out -input /a -mapper /bin/cat'), [])).toEqual(['/a']);
    expect(inputPathsOf(step('1000 /out'), [])).toEqual([]);
  });
});

describe('measureInputs', () => {
  const tool = (stdout: string) => vi.fn(async (words: string[]) => ({ code: 1, stdout, stderr: words.join() }));

  test('asks once, adds up globs and leaves out a job with a missing path', async () => {
    const runTool = tool('100  300  /a\n5    15   /logs/x 1\n7    21   /logs/y\n0    0    in\n');
    const jobs = { plain: ['/a/'], glob: ['/logs/*', '/a/'], partial: ['/a/', '/gone'], empty: ['in'], none: [] };
    const sizes = await measureInputs(runTool, new Map(Object.entries(jobs)));
    expect(Object.fromEntries(sizes)).toEqual({ plain: 100, glob: 112, empty: 0 });
    expect(runTool.mock.calls).toEqual([[['hadoop', 'fs', '-du', '-s', '--', '/a/', '/logs/*', '/gone', 'in']]]);
  });

  test('reads the single column of Hadoop 2.7 and tells buckets apart', async () => {
    const jobs = new Map(Object.entries({ one: ['s3a://one/d'], two: ['s3a://two/{d,e}'] }));
    const sizes = await measureInputs(tool('Banner\n1  s3a://one/d\n20  s3a://two/d\n'), jobs);
    expect([...sizes.values()]).toEqual([1, 20]);
  });

  test('makes no call with nothing to measure, and none too long to run', async () => {
    const runTool = tool('');
    await measureInputs(runTool, new Map([['job', []]]));
    expect(runTool).not.toHaveBeenCalled();
    await measureInputs(runTool, new Map(Array.from({ length: 20_000 }, (_, job) => [`${job}`, [`/data/in/${job}`]])));
    expect(runTool.mock.calls[0][0].join(' ').length).toBeLessThan(128 * 1024);
  });
});
