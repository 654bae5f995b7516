import { jobDefaults } from '../config/defaults.ts';
import { AuthenticationError } from '../errors.ts';
import { getAttempt, updateAttempt } from '../store/attempts.ts';
import { inTransaction } from '../store/database.ts';
import { raiseEvent } from '../store/events.ts';
import { getJob, moveJob } from '../store/jobs.ts';
import type { Attempt, Job } from '../store/rows.ts';
import { getRun } from '../store/runs.ts';
import type { AgentContext } from './context.ts';
import { credentialsSource, showsRefusedCredentials } from './credentials.ts';
import { readJobLog } from './job-logs.ts';
import { type Evidence, judge, type Verdict } from './verdict.ts';

const longestRetryDelaySeconds = 3600;
const relaunchDelayMs = 1000;
const stderrTailBytes = 16 * 1024;

/** Ends the attempt if the evidence allows it, and moves its job on. */
export async function conclude(
  context: AgentContext,
  attempt: Attempt,
  job: Job,
  evidence: Omit<Evidence, 'stopCause' | 'launchError'>,
): Promise<void> {
  const { db, log, problems } = context;
  const { state } = evidence.driver;
  const exitCode = state.kind === 'exited' ? state.code : undefined;
  if (!judge({ ...evidence, ...attempt })) return;
  const unexplained = exitCode && !attempt.stopCause && evidence.applications.every((app) => app.state === 'succeeded');
  const stderr = unexplained ? await stderrTail(context, job, attempt) : '';
  const refused = showsRefusedCredentials(stderr);
  if (refused)
    problems.report(credentialsSource, new AuthenticationError(`Hadoop refused ${job.key}: ${keyLine(stderr)}`));

  const summary = inTransaction(db, () => {
    // The operator may have cancelled or marked it while we were looking.
    const current = getAttempt(db, attempt.tag);
    if (current.finishedAt) return undefined;
    const verdict = judge({ ...evidence, ...current })!;
    const reason = [verdict.reason, keyLine(stderr)].filter(Boolean).join('. ') || undefined;
    updateAttempt(db, attempt.tag, { state: verdict.outcome, reason, exitCode, finishedAt: Date.now() });
    return moveOn(context, current, { ...verdict, reason }, refused);
  });
  if (summary) log.info(summary, { job: job.key, tag: attempt.tag });
}

function moveOn({ db }: AgentContext, attempt: Attempt, verdict: Verdict, refusedCredentials: boolean): string {
  const { outcome, reason } = verdict;
  const job = getJob(db, attempt.jobId);
  const { retries, retryDelaySeconds } = { ...jobDefaults, ...job.spec };

  if (outcome === 'unstarted') {
    moveJob(db, job.id, 'waiting', { startedAt: undefined, notBefore: Date.now() + relaunchDelayMs });
    return `${job.key} waits again: ${reason}`;
  }
  // A drop-in's caller has already been given the exit status.
  if (verdict.mayRetry && job.retriesUsed < retries && !job.callerPid) {
    const delaySeconds = Math.min(
      retryDelaySeconds * 2 ** job.retriesUsed,
      Math.max(retryDelaySeconds, longestRetryDelaySeconds),
    );
    const retriesUsed = job.retriesUsed + (refusedCredentials ? 0 : 1);
    moveJob(db, job.id, 'waiting', {
      reason: `will be retried: ${reason}`,
      retriesUsed,
      notBefore: Date.now() + delaySeconds * 1000,
    });
    return `${job.key} will be retried in ${delaySeconds} s: ${reason}`;
  }
  moveJob(db, job.id, outcome, { reason });
  const summary = `${job.key} ${outcome}${reason ? `: ${reason}` : ''}`;
  if (outcome === 'failed' || outcome === 'lost') {
    raiseEvent(db, outcome, attempt.tag, summary, { run: getRun(db, job.runId), job: job.name });
  }
  return summary;
}

async function stderrTail({ launcher }: AgentContext, job: Job, attempt: Attempt): Promise<string> {
  const ended = { ...attempt, finishedAt: Date.now() };
  const tail = await readJobLog(launcher, job, ended, 'stderr', -stderrTailBytes).catch(() => undefined);
  return tail?.text ?? '';
}

/** The last line that is not part of a Java stack trace. */
function keyLine(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => /^\S/.test(line));
  return lines.at(-1)?.slice(0, 300) ?? '';
}
