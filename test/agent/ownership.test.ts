import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { warpbeam } from '../support/cli.ts';
import { fakeSite } from '../support/fake-yarn.ts';

function runWithClockOff(site, offsetMs: number) {
  writeFileSync(site.path('clock.cjs'), `const { now } = Date; Date.now = () => now() + ${offsetMs};`);
  const env = { ...site.place.env, NODE_OPTIONS: `--require ${site.path('clock.cjs')}` };
  return warpbeam(['run', 'night.yaml'], { ...site.place, env });
}

test('with our clock ahead of the cluster, an untagged application is still ours', async () => {
  const site = await fakeSite({ 'night.yaml': 'jobs: { a: hadoop jar x a untagged fail exit=0 }' });
  await runWithClockOff(site, 600_000);
  expect(await site.states('night')).toEqual({ a: 'failed' });
});

test('with our clock behind, an older application named in a log is still not ours', async () => {
  const site = await fakeSite();
  const older = Object.assign(site.yarn.submit({}), { startedTime: Date.now() - 60_000 });
  const job = { shell: `echo Submitted application ${older.id}; sleep 60`, timeout: '1s' };
  writeFileSync(site.path('night.yaml'), JSON.stringify({ jobs: { a: job } }));
  await runWithClockOff(site, -600_000);
  expect([await site.states('night'), older.state]).toEqual([{ a: 'failed' }, 'RUNNING']);
});

test('an application is followed though its client died before logging it, and one that never arrived is not', async () => {
  const site = await fakeSite();
  const submit = `curl -s --noproxy '*' '${site.yarn.url}/stand-in/submit?seconds=1'`;
  const announce = 'echo Submitting tokens for job:';
  const jobs = {
    died: { shell: `id=$(${submit}); ${announce} \${id/application/job}; exit 1`, retries: 1, retry_delay: '0.1s' },
    refused: { shell: `${announce} job_1_0099; exit 1` },
  };
  writeFileSync(site.path('night.yaml'), JSON.stringify({ jobs }));
  await site.run('run', 'night.yaml');
  expect(await site.states('night')).toEqual({ died: 'failed', refused: 'failed' });
  expect(site.yarn.apps.map(({ finalStatus }) => finalStatus)).toEqual(['SUCCEEDED']);
});

test.each(['exit 0', 'exit 1', 'kill -KILL $PPID $$'])(
  'a timeout kills an application whose driver has ended with `%s`',
  async (ending) => {
    const site = await fakeSite();
    const submit = `curl -s --noproxy '*' "${site.yarn.url}/stand-in/submit?tag=$WARPBEAM_TAG"`;
    const jobs = { a: { shell: `${submit}; ${ending}`, timeout: '2s' } };
    writeFileSync(site.path('night.yaml'), JSON.stringify({ jobs }));
    await site.run('run', 'night.yaml');
    expect([await site.states('night'), site.yarn.apps[0].state]).toEqual([{ a: 'failed' }, 'KILLED']);
  },
);
