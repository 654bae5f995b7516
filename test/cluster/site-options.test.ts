// Each test needs a sandbox started with its option. scripts/test-matrix runs them all.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, scratchDirectory } from '../support/cli.ts';
import { sandbox } from '../support/sandbox.ts';
import { site, work } from './site.ts';

test.runIf(sandbox.https)('a certificate from a CA that was not given is refused', async () => {
  const { run, apps } = site({ a: work('a') }, { hadoop: { ca_file: undefined } });
  expect(await run('run', 'night.json')).toMatchObject({ code: 1, stderr: expect.stringContaining('hadoop.ca_file') });
  expect(await apps()).toEqual([]);
});

test.runIf(sandbox.kerberos && sandbox.ticketSeconds <= 120)('one agent outlives its tickets and cookies', async () => {
  const { run, jobsOf, apps } = site({
    before: work('before'),
    expire: { shell: `sleep ${sandbox.ticketSeconds}`, after: 'before' },
    after: { run: work('after'), after: 'expire' },
  });
  const { before, after } = jobsOf(await run('run', 'night.json', '--json'));
  expect([before.state, after.state]).toEqual(['succeeded', 'succeeded']);
  const [first, second] = await apps();
  expect(second.startedTime - first.startedTime).toBeGreaterThan(sandbox.ticketSeconds * 1000);
});

test.runIf(sandbox.kerberos).each(['hadoop', 'launch'])(
  'a bad keytab for %s alerts and spends no attempt, and work goes on once it is mended',
  async (section) => {
    const keytab = join(sandbox.directory, `kerberos/${section}.keytab`);
    writeFileSync(keytab, '');
    const events = join(scratchDirectory(), 'events');
    const notify = [{ command: ['tee', events], on: ['paused'] }];
    const { start, run, apps, jobsOf } = site({ a: work('a') }, { [section]: { kerberos: { keytab } }, notify });
    await run('submit', 'night.json');
    const agent = start('agent');
    await eventually(() => agent.output.stdout.includes('kinit'), 'the refusal');
    await eventually(() => existsSync(events), 'the alert');
    expect(await apps()).toEqual([]);

    copyFileSync(join(sandbox.directory, 'kerberos/user.keytab'), keytab);
    expect(jobsOf(await run('run', 'night.json', '--json')).a.state).toBe('succeeded');
    expect(await apps()).toHaveLength(1);
    expect(agent.output.stdout).not.toMatch(/failed:|retried/);
  },
);

test.runIf(sandbox.kerberos)('a KDC that is down only delays the batch', async () => {
  const { start, run, jobsOf } = site({ a: work('a') });
  await run('submit', 'night.json');
  execFileSync(sandbox.script, ['stop', 'kdc']);
  onTestFinished(() => void execFileSync(sandbox.script, ['start', 'kdc']));
  const agent = start('agent');
  await eventually(() => agent.output.stdout.includes('KDC'), 'the warning');
  execFileSync(sandbox.script, ['start', 'kdc']);
  expect(jobsOf(await run('run', 'night.json', '--json')).a).toMatchObject({ state: 'succeeded', attempts: 1 });
});

test.runIf(sandbox.queues === 'nested')('a nested queue is planned at the size that YARN gives one user', async () => {
  const queue = sandbox.scheduler === 'fair' ? 'root.batch.etl' : 'etl';
  const wide = work('wide', '--maps', String(sandbox.containers), '--map-seconds', '8');
  const { start, run, apps } = site({ wide: { run: wide, queue } }, { hadoop: { queue } });
  const running = start('run', 'night.json');
  let mostMb = 0;
  await eventually(
    async () => {
      mostMb = Math.max(mostMb, (await apps())[0]?.allocatedMB ?? 0);
      return running.child.exitCode !== null;
    },
    'the end',
    300_000,
  );
  expect((await running.done).code).toBe(0);
  expect((await apps())[0].queue).toMatch(/etl$/);

  const { pools } = JSON.parse((await run('plan', 'night.json', '--json')).stdout);
  expect(pools[queue].capacityMb).toBe((sandbox.containers * 512) / 2);
  // The Capacity Scheduler lets a user go one container past the limit.
  expect(mostMb - pools[queue].capacityMb).toBeOneOf([0, 512]);
});
