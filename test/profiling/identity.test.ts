import fc from 'fast-check';
import { DateTime } from 'luxon';
import { describe, expect, test } from 'vitest';
import { commandKey, isRunOf, lookupKey, lookupKeys, normalisePath } from '../../src/profiling/identity.ts';
import { pastRun } from '../support/past-run.ts';

const step = (line: string) => ({ kind: 'command' as const, words: line.split(' ') });
const hdfs = (path: string) => `hdfs://nn.example.com:8020${path}`;

describe('normalisePath', () => {
  test.each([
    'yyyy-MM-dd',
    'yyyyMMdd',
    'yyyy/MM/dd',
    'yyyy/M/d',
    'yyyy_MM_dd',
    'yyyy.MM.dd',
    'dd-MM-yyyy',
    'MM-dd-yyyy',
    'ddMMyyyy',
    'ddLLLyyyy',
    'dd-LLL-yy',
    'LLLL-d-yyyy',
    'yyyy-LLL-dd',
    'yyMMdd',
    'yyyy-MM',
    'yyyyMM',
    "kkkk-'W'WW",
    'yyyyMMddHH',
    'yyyyMMddHHmmss',
    'yyyyMMdd_HHmm',
    'yyyy-MM-dd-HH-mm-ss',
    "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'",
    "'year='yyyy'/month='M'/day='d",
    "'year='yyyy'/month='MM'/day='dd",
    'X',
    'x',
  ])('every date spelt %s is alike', (format) => {
    const instant = fc.integer({ min: Date.UTC(2020, 0), max: Date.UTC(2039, 0) });
    fc.assert(
      fc.property(instant, (ms) => {
        const date = DateTime.fromMillis(ms, { zone: 'utc', locale: 'en' }).toFormat(format);
        expect(normalisePath(`/dw/clicks_${date}/part`)).toBe('/dw/clicks_{date}/part');
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test.each([
    [hdfs('/dw/a'), '/dw//a/'],
    ['hdfs:///dw/a', 'viewfs://cluster/dw/./a'],
    ['/tmp/3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b/x', '/tmp/00000000-1111-4222-8333-444444444444/x'],
    ['/out/run_17', '/out/run_18'],
    ['/out/run_id=1798941048', '/out/run_id=7'],
    ['/out/0002383-161115184801730-oozie-oozi-W', '/out/0002384-161115184801730-oozie-oozi-W'],
    ['/out/job_1798940962312_0010', '/out/job_1798940962312_10011'],
  ])('%s is %s', (one, other) => expect(normalisePath(one)).toBe(normalisePath(other)));

  test.each([
    ['/dw/table1', '/dw/table2'],
    ['/dw/shard/0001', '/dw/shard/0002'],
    ['/dw/2027-01-03/10', '/dw/2027-01-03/11'],
    ['/dw/v1.2.3', '/dw/v1.2.4'],
    ['/dw/customer/48151623', '/dw/customer/48151624'],
    ['/dw/rerun1', '/dw/rerun2'],
  ])('%s is not %s', (one, other) => expect(normalisePath(one)).not.toBe(normalisePath(other)));
});

describe('commandKey', () => {
  const clicks = 'hadoop jar /opt/etl-1.4.jar com.example.Clicks';

  test('is the same across nights, jar releases, passwords and reducer counts', () => {
    const key = commandKey(step(`${clicks} -D db.password=one /raw/2027-01-03 /dw/clicks`));
    expect(key).toMatch(/^Clicks-[0-9a-f]{8}$/);
    const later = `${clicks.replace('1.4', '1.5')} -Ddb.password=two -Dmapreduce.job.reduces=9 /raw/2027-02-11 /dw/clicks/`;
    expect(commandKey(step(later))).toBe(key);
  });

  test('differs for another table or another option', () => {
    const lines = ['/in /dw/table1', '/in /dw/table2', '-Dmode=full /in /dw/table1'];
    expect(new Set(lines.map((line) => commandKey(step(`${clicks} ${line}`)))).size).toBe(3);
  });

  test.each([
    ['yarn jar examples.jar wordcount in out', 'wordcount'],
    ['hadoop jar /opt/sessions-2.0.jar /in /out', 'sessions'],
    ['mapred streaming -input /in -output /out -mapper /opt/parse.py', 'parse'],
    ['/opt/bin/export.sh --password hunter2', 'export'],
  ])('names %s after %s', (line, label) => expect(commandKey(step(line))).toMatch(new RegExp(`^${label}-`)));

  test('is a plain short name whatever the words', () => {
    fc.assert(
      fc.property(fc.array(fc.string({ unit: 'grapheme' }), { minLength: 1 }), (words) => {
        expect(commandKey({ kind: 'command', words })).toMatch(/^\w[\w-]{0,39}-[0-9a-f]{8}$/);
      }),
      { seed: 2 },
    );
  });
});

describe('a run from before warpbeam', () => {
  const run = (inputs: string[], output?: string) =>
    pastRun({ inputPaths: inputs.map(hdfs), outputPaths: output ? [hdfs(output)] : [] });
  const clicks = run(['/raw/2027-01-02'], '/dw/clicks/2027-01-02');

  test.each([
    ['X /raw/2027-01-03 /dw/clicks/2027-01-03', clicks],
    ['X /raw /dw/clicks 2027-01-03', clicks],
    ['X --output=/dw/clicks/20270103 --input=/raw/20270103 --lookup /ref/geo', clicks],
    ['X /dw/clicks/2027-01-03 /raw/2027-01-03', clicks],
    ['-input /a,/b/* -output /out -mapper cat', run(['/a', '/b/*'], '/out')],
    ['wordcount in out', run(['/user/etl/in'], '/user/etl/out')],
    ['teragen 1000 /tera/in', run([], '/tera/in')],
    ['Load /dw/clicks', run(['/dw/clicks'])],
  ])('is found for %s', (line, past) => {
    expect(isRunOf(step(`hadoop jar x.jar ${line}`), past)).toBe(true);
    expect(lookupKeys(step(`hadoop jar x.jar ${line}`))).toContain(lookupKey(past));
  });

  test('is found inside a shell step', () => {
    const script = 'hadoop jar x.jar X "/raw/2027-01-03" /dw/clicks/2027-01-03 >> /var/log/x.log 2>&1';
    expect(isRunOf({ kind: 'shell', script }, clicks)).toBe(true);
    expect(isRunOf({ kind: 'shell', script: `${script}\nhadoop jar y.jar` }, clicks)).toBe(false);
  });

  test.each([
    ['Rollup /dw/clicks/2027-01-03 /dw/rollup', clicks],
    ['Join /raw/2027-01-03 /dw/clicks/2027-01-03 /dw/joined', clicks],
    ['Join -input /raw -input /dw/clicks -output /dw/joined', clicks],
    ['X /raw/2027-01-03 /dw/views/2027-01-03', clicks],
    ['terasort /tera/in /tera/out', run([], '/tera/in')],
    ['terasort in out', run([], '/user/etl/in')],
    ['Rollup /dw/clicks /dw/rollup', run(['/dw/clicks'])],
    ['X', run([])],
  ])('is not taken for %s', (line, past) => expect(isRunOf(step(`hadoop jar x.jar ${line}`), past)).toBe(false));

  test('is known by its class when the driver makes up the paths', () => {
    const past = { ...run(['/raw/orders/2027-01-02'], '/dw/orders'), driverClass: 'com.example.Export' };
    expect(isRunOf(step('hadoop jar x.jar com.example.Export orders 2027-01-03'), past)).toBe(true);
    expect(isRunOf(step('hadoop jar x.jar com.example.Export users 2027-01-03'), past)).toBe(false);
    expect(isRunOf(step('hadoop jar x.jar com.example.Audit orders 2027-01-03'), past)).toBe(false);
  });
});
