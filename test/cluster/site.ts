import { onTestFinished } from 'vitest';
import { startWarpbeam, warpbeam } from '../support/cli.ts';
import { applications, driver, sandboxConfig, uniqueHdfsDirectory } from '../support/sandbox.ts';

/** A store of its own on the sandbox, with these jobs in night.json. */
export function site(jobs: object, overrides: object = {}) {
  const since = String(Date.now());
  const { directory, config } = sandboxConfig(
    { web: { enabled: false }, ...overrides },
    { 'night.json': JSON.stringify({ jobs }) },
  );
  const place = { cwd: directory, env: { WARPBEAM_CONFIG: config } };
  const start = (...args: string[]) => {
    const started = startWarpbeam(args, place);
    onTestFinished(async () => void (started.child.kill() && (await started.done)));
    return started;
  };
  const run = (...args: string[]) => warpbeam(args, place);
  const jobsOf = (result) => Object.fromEntries(JSON.parse(result.stdout).jobs.map((job) => [job.name, job]));
  return { directory, start, run, jobsOf, apps: () => applications({ startedTimeBegin: since }) };
}

export const work = (name: string, ...options: string[]) => [
  'hadoop',
  ...driver('Work', ...options, '--name', name, uniqueHdfsDirectory()),
];
