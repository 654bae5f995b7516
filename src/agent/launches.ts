import { isHadoopJob } from '../batch/hadoop-command.ts';
import { AuthenticationError, messageOf, UnreachableError } from '../errors.ts';
import { updateAttempt } from '../store/attempts.ts';
import { getJob } from '../store/jobs.ts';
import type { Attempt } from '../store/rows.ts';
import { launchRequestFor } from './attempt-properties.ts';
import type { AgentContext } from './context.ts';
import { credentialsSource } from './credentials.ts';
import { maskFor } from './job-logs.ts';
import { moveFailedOutputsAside, noteOwnOutputs } from './outputs.ts';

/** Carries out committed intents. Whatever happens here, only the run directory says whether a driver started. */
export class Launches {
  private readonly inFlight = new Map<string, Promise<void>>();

  constructor(private readonly context: AgentContext) {}

  has(tag: string): boolean {
    return this.inFlight.has(tag);
  }

  start(attempt: Attempt): void {
    const done = this.launch(attempt)
      .catch((error: unknown) => this.context.log.warn(`launch of ${attempt.tag}: ${messageOf(error)}`))
      .then(() => void this.inFlight.delete(attempt.tag));
    this.inFlight.set(attempt.tag, done);
  }

  async settled(): Promise<void> {
    await Promise.all(this.inFlight.values());
  }

  private async launch(attempt: Attempt): Promise<void> {
    const { context } = this;
    const job = getJob(context.db, attempt.jobId);
    const { spec } = job;
    context.log.info(`${job.key} released to ${job.callerPid ? 'its caller' : attempt.host}`, {
      job: job.key,
      tag: attempt.tag,
    });
    if (job.callerPid) return;
    try {
      await moveFailedOutputsAside(context, attempt, job);
      const noted = noteOwnOutputs(context, attempt, job).catch(() => {});
      // A MapReduce job takes longer to make its output than this takes to look, so only a retry is worth the wait.
      if (spec.retries || !isHadoopJob(spec.step)) await noted;
      await context.launcher.launch(attempt.host, launchRequestFor(spec, attempt.tag, attempt.properties));
    } catch (error) {
      if (error instanceof AuthenticationError) context.problems.report(credentialsSource, error);
      else if (error instanceof UnreachableError) context.log.warn(`${job.key}: ${maskFor(job)(error.message)}`);
      else updateAttempt(context.db, attempt.tag, { launchError: maskFor(job)(messageOf(error)) });
    }
  }
}
