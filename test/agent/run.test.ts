import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { eventually } from '../support/cli.ts';
import { fakeSite } from '../support/fake-yarn.ts';

describe('a run', () => {
  test('obeys `after`, and a failure blocks its dependants and nothing else', async () => {
    const site = await fakeSite({
      broken: '',
      'night.yaml': `jobs:
        last: { run: hadoop jar x last, after: middle }
        middle: { run: hadoop jar x middle fail-if=broken, after: first }
        first: hadoop jar x first
        other: hadoop jar x other`,
    });
    const { code, stdout } = await site.run('run', 'night.yaml');
    expect(code).toBe(1);
    expect(stdout).toMatch(/middle +failed .*Task failed task_1_m_000000/);
    expect(await site.states('night')).toEqual({
      first: 'succeeded',
      middle: 'failed',
      last: 'blocked',
      other: 'succeeded',
    });

    rmSync(site.path('broken'));
    expect((await site.run('rerun', 'night', '--failed')).code).toBe(0);
    expect(site.starts().filter((name) => name !== 'other')).toEqual(['first', 'middle', 'middle', 'last']);
    expect(site.starts()).toHaveLength(5);
  });

  test('takes a mended command on a rerun, and keeps the date', async () => {
    const site = await fakeSite({ 'night.yaml': 'jobs: { a: hadoop jar x old fail }' });
    await site.run('run', 'night.yaml', '--date', '2026-05-01');
    writeFileSync(site.path('night.yaml'), 'jobs:\n  a: hadoop jar x new-{date}');
    expect((await site.run('rerun', 'night', '--failed')).code).toBe(0);
    expect(site.starts()).toEqual(['old', 'new-2026-05-01']);
  });

  test('keeps the listed order of jobs whose paths overlap', async () => {
    const site = await fakeSite({
      'night.yaml': `jobs:
        writer: hadoop jar x writer seconds=1 /raw/clicks /dw/clicks
        reader: hadoop jar x reader /dw/clicks /dw/rollup`,
    });
    expect((await site.run('plan', 'night.yaml')).stdout).toContain('reader after writer');
    expect(site.starts()).toEqual([]);
    await site.run('run', 'night.yaml');
    const [writer, reader] = site.yarn.apps;
    expect([writer.name, reader.startedTime >= writer.finishedTime]).toEqual(['writer', true]);
  });

  test('is attached to, not repeated, and refuses a second submit', async () => {
    const site = await fakeSite({ 'night.yaml': 'jobs: { a: hadoop jar x a seconds=3 }' });
    expect((await site.run('submit', 'night.yaml')).stderr).toContain('no agent is running');
    expect(await site.run('submit', 'night.yaml')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('still unfinished'),
    });
    const runs = await Promise.all([site.run('run', 'night.yaml'), site.run('run', 'night.yaml')]);
    expect(runs.map(({ code }) => code)).toEqual([0, 0]);
    expect(site.starts()).toEqual(['a']);
  });

  test('follows a driver that drops the tag, but no application that it merely names', async () => {
    const site = await fakeSite();
    const foreign = site.yarn.submit({ user: 'someone-else' });
    const claim = `'say=INFO impl.YarnClientImpl: Submitted application ${foreign.id}'`;
    writeFileSync(site.path('night.yaml'), `jobs:\n  a: >-\n    hadoop jar x a untagged seconds=600 ${claim}`);
    const running = site.start('run', 'night.yaml');
    await eventually(async () => (await site.json('status')).jobs[0]?.applications.length, 'its application');
    expect((await site.run('cancel', 'night')).code).toBe(0);
    expect(site.yarn.apps.map(({ state }) => state)).toEqual(['RUNNING', 'KILLED']);
    expect((await running.done).code).toBe(1);
  });

  test('waits for a path, and gives up at wait_timeout', async () => {
    const site = await fakeSite({ there: '' });
    writeFileSync(
      site.path('night.yaml'),
      `jobs:
        a: { run: hadoop jar x a, wait_for: ${site.path('there')} }
        b: { run: hadoop jar x b, wait_for: /nowhere/_SUCCESS, wait_timeout: 1s }`,
    );
    expect((await site.run('run', 'night.yaml')).stdout).toContain('/nowhere/_SUCCESS did not appear within 1s');
    expect(site.starts()).toEqual(['a']);
  });

  test('masks secrets wherever it prints', async () => {
    const site = await fakeSite({
      'night.yaml': 'jobs: { a: { shell: \'echo "$DB_PASSWORD" >&2; exit 1\', env: { DB_PASSWORD: hunter2-xyzzy } } }',
    });
    const printed = [];
    for (const args of [
      ['run', 'night.yaml'],
      ['logs', 'a'],
      ['status', '--json'],
      ['plan', 'night.yaml'],
    ])
      printed.push(await site.run(...args));
    expect(printed[1].stdout).toContain('***');
    expect(JSON.stringify(printed) + readFileSync(site.path('state/agent.log'))).not.toContain('hunter2');
  });
});

describe('a retry', () => {
  const retried = (words, more = '') =>
    `jobs: { a: { run: hadoop jar x a ${words}, retries: 1, retry_delay: 100ms${more} } }`;

  test('moves aside the output that the failed attempt made', async () => {
    const site = await fakeSite();
    const output = site.path('dw/out');
    mkdirSync(site.path('dw'));
    writeFileSync(site.path('night.yaml'), retried(`fail output=${output}`, `, output: ${output}`));
    await site.run('run', 'night.yaml');
    expect(site.yarn.apps).toHaveLength(2);
    expect(readdirSync(site.path('dw'))).toEqual([expect.stringMatching(/^_out\.failed-\d+$/), 'out']);
  });

  test('leaves an output that was there before', async () => {
    const site = await fakeSite({ 'dw/out/part-0': 'precious' });
    const output = site.path('dw/out');
    writeFileSync(site.path('night.yaml'), retried(`output=${output}`, `, output: ${output}`));
    expect((await site.run('run', 'night.yaml')).stdout).toContain('File exists');
    expect(site.starts()).toEqual(['a', 'a']);
    expect(existsSync(site.path('dw/out/part-0'))).toBe(true);
  });

  test('is not made when every application succeeded', async () => {
    const site = await fakeSite({ 'night.yaml': retried('exit=1') });
    expect((await site.run('run', 'night.yaml')).stdout).toContain(
      'the driver exited 1; all its applications succeeded',
    );
    expect(site.starts()).toEqual(['a']);
  });

  test('follows a timeout only once the application is dead', async () => {
    const site = await fakeSite({ 'night.yaml': retried('seconds=600', ', timeout: 2s') });
    expect((await site.run('run', 'night.yaml')).stdout).toContain('timed out');
    const [first, second] = site.yarn.apps;
    expect([first.state, second.state, second.startedTime >= first.finishedTime]).toEqual(['KILLED', 'KILLED', true]);
  });
});
