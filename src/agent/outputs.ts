import { posix } from 'node:path';
import { attemptsOfJob, updateAttempt } from '../store/attempts.ts';
import type { Attempt, Job } from '../store/rows.ts';
import type { AgentContext } from './context.ts';
import { missingPaths } from './files.ts';

/** An output that is absent while the attempt is live, and there afterwards, is the attempt's own work. */
export async function noteOwnOutputs({ db, launcher }: AgentContext, attempt: Attempt, job: Job): Promise<void> {
  const outputs = job.spec.outputs.filter((path) => !/[*?[{\\]/.test(path));
  if (outputs.length === 0) return;
  // Without proof nothing is moved, which is the safe side.
  const absent = await missingPaths(launcher, attempt.host, outputs).catch(() => []);
  updateAttempt(db, attempt.tag, { ownOutputs: [...absent] });
}

/** Renames what the job's last attempt left at its declared outputs, if that attempt made it and did not succeed. */
export async function moveFailedOutputsAside(
  { db, launcher, log }: AgentContext,
  attempt: Attempt,
  job: Job,
): Promise<void> {
  const failed = attemptsOfJob(db, job.id).findLast(
    ({ number, state }) => number < attempt.number && state !== 'unstarted',
  );
  if (!failed?.ownOutputs?.length || failed.state === 'succeeded') return;
  const missing = await missingPaths(launcher, attempt.host, failed.ownOutputs);
  for (const path of failed.ownOutputs.filter((output) => !missing.has(output))) {
    // Hadoop skips names that start with an underscore, so jobs that read the parent directory do not see it.
    const aside = `${posix.dirname(path)}/_${posix.basename(path)}.failed-${failed.createdAt}`.replace(/^\/\//, '/');
    const { code, stderr } = await launcher.runTool(attempt.host, ['hadoop', 'fs', '-mv', '--', path, aside]);
    if (code !== 0) throw new Error(`${path} could not be moved aside: ${stderr.trim().slice(-300)}`);
    log.info(`${job.key}: moved ${path} aside to ${aside}`);
  }
}
