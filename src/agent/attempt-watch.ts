import type { Application, ResourceManager } from '../hadoop/types.ts';
import type { DriverReport } from '../launch/types.ts';
import { updateAttempt } from '../store/attempts.ts';
import { sql } from '../store/database.ts';
import { raiseEvent } from '../store/events.ts';
import type { Attempt, AttemptProgress, Job } from '../store/rows.ts';
import { getRun } from '../store/runs.ts';
import { isAlive } from './callers.ts';
import { conclude } from './conclude.ts';
import type { AgentContext } from './context.ts';
import { type Holdings, Ownership } from './ownership.ts';

const termToKillMs = 5000;
/** A submission may still be on its way when its client is killed. */
const settleAfterKillMs = 1000;
/** An ApplicationMaster's first answer costs about 130 ms of processor time, and each later one 15 ms. */
const countsEveryMs = 3900;
/** A job known to have so few tasks hardly sways a release, and is usually over before it is asked. */
const tinyJob = { tasks: 4, unaskedMs: 30_000 };
const countsLastMs = 10_000;

/** Follows one live attempt from poll to poll. All that it must not forget is in the store. */
export class AttemptWatch {
  /** Its applications that were alive at the last look. */
  live: Application[] = [];
  private readonly ownership: Ownership;
  private termSentAt?: number;
  private seenDeadAt?: number;
  private counts?: { id: string; tasks: Awaited<ReturnType<ResourceManager['taskCounts']>> };
  private nextCountsAt = 0;
  private lastCountedAt = 0;

  constructor(
    private readonly context: AgentContext,
    attempt: Attempt,
    private readonly job: Job,
  ) {
    this.ownership = new Ownership(context, attempt, job);
    const { plan } = job;
    if (plan && !plan.guessed && plan.shape.maps.tasks + plan.shape.reduces.tasks <= tinyJob.tasks) {
      this.nextCountsAt = performance.now() + tinyJob.unaskedMs;
    }
  }

  /** Acts on the driver alone, so that it can be stopped while the ResourceManager is down. */
  async tendDriver(attempt: Attempt, { state }: DriverReport): Promise<void> {
    const { db, launcher } = this.context;
    const { tag, host } = attempt;
    const { callerPid } = this.job;
    if (state.kind === 'unclaimed') {
      const callerWillStartIt = callerPid && isAlive(callerPid) && !attempt.stopCause;
      // Claiming the directory ourselves proves that the launch never started, and that it never will.
      if (attempt.state === 'launching' && !callerWillStartIt) await launcher.stop(host, tag, 'TERM');
      return;
    }
    if (state.kind !== 'never-started' && attempt.state === 'launching') updateAttempt(db, tag, { state: 'running' });
    if (state.kind !== 'running') return;
    if (attempt.stopCause) {
      if (this.termSentAt === undefined) await launcher.stop(host, tag, 'TERM');
      else if (performance.now() - this.termSentAt > termToKillMs) await launcher.stop(host, tag, 'KILL');
      this.termSentAt ??= performance.now();
    } else {
      this.stopIfOverdue(attempt);
    }
  }

  /** Whether an earlier look at YARN will do: the driver runs on, has named nothing new, and holds no release back. */
  isQuiet({ stopCause, progress }: Attempt, report: DriverReport | undefined, tagged: Application[]): boolean {
    if (stopCause || report?.state.kind !== 'running') return false;
    const isSubmitting = this.job.queue !== undefined && (progress?.stage ?? 'client') === 'client';
    const named = [...report.submittedIds, ...(report.announcedIds ?? [])];
    return !isSubmitting && named.every((id) => tagged.some((application) => application.id === id));
  }

  /** Unless it is quiet, `tagged` must have been fetched after `report`, or the driver's last application could be missed. */
  async tendApplications(attempt: Attempt, report: DriverReport | undefined, tagged: Application[]): Promise<void> {
    const { resourceManager } = this.context.cluster;
    const holdings = await this.ownership.update(tagged, report?.submittedIds ?? [], report?.announcedIds ?? []);
    this.live = holdings.live;
    this.recordProgress(attempt, holdings);
    if (attempt.stopCause) for (const { id } of holdings.live) await resourceManager.kill(id);
    else if (holdings.live.length > 0) this.stopIfOverdue(attempt);
    if (!report) return;

    // A directory that was once claimed and is now missing has been removed by someone.
    const vanished = ['unclaimed', 'never-started'].includes(report.state.kind) && attempt.state === 'running';
    const driver: DriverReport = vanished ? { ...report, state: { kind: 'gone' } } : report;
    if (!this.driverHasSettled(attempt, driver) || !holdings.complete) return;
    const failedUnseen =
      holdings.applications.length === 0 && driver.state.kind === 'exited' && driver.state.code !== 0;
    const mayBeIncomplete =
      failedUnseen && (await resourceManager.info()).startedAt > (attempt.clusterCreatedAt ?? attempt.createdAt);
    await conclude(this.context, attempt, this.job, { driver, applications: holdings.applications, mayBeIncomplete });
  }

  /** Only for an attempt with a live driver or application: one that ended while no agent looked is not late. */
  private stopIfOverdue({ tag, createdAt }: Attempt): void {
    const { timeoutSeconds } = this.job.spec;
    if (!timeoutSeconds || Date.now() <= createdAt + timeoutSeconds * 1000) return;
    sql(this.context.db, "UPDATE attempts SET stopCause = coalesce(stopCause, 'timeout') WHERE tag = ?").run(tag);
  }

  private driverHasSettled(attempt: Attempt, { state }: DriverReport): boolean {
    if (state.kind === 'running' || state.kind === 'unclaimed') return false;
    if (state.kind === 'gone' && !attempt.stopCause && this.seenDeadAt === undefined && this.live.length > 0) {
      const { db } = this.context;
      const message = `${this.job.key} lost its driver; its applications are left to finish`;
      raiseEvent(db, 'lost', attempt.tag, message, { run: getRun(db, this.job.runId), job: this.job.name });
    }
    this.seenDeadAt ??= performance.now();
    const killed = state.kind === 'gone' || (state.kind === 'exited' && state.code > 128 && state.code < 160);
    return !killed || performance.now() - this.seenDeadAt >= settleAfterKillMs;
  }

  private recordProgress(attempt: Attempt, { applications, live }: Holdings): void {
    const running = live.find((application) => application.state === 'running');
    if (running) this.refreshCounts(running.id);
    const tasks = running && this.counts?.id === running.id ? this.counts.tasks : undefined;
    const stage = running ? 'running' : live.length > 0 ? 'accepted' : applications.length > 0 ? 'ending' : 'client';
    const before = attempt.progress;
    const mapsDone = tasks && tasks.maps.completed === tasks.maps.total;
    const progress: AttemptProgress = {
      stage,
      stageSince: before?.stage === stage ? before.stageSince : stage === 'client' ? attempt.createdAt : Date.now(),
      mapsEndedAt: before?.mapsEndedAt ?? (mapsDone ? Date.now() : undefined),
      ...tasks,
    };
    if (JSON.stringify(progress) !== JSON.stringify(before)) updateAttempt(this.context.db, attempt.tag, { progress });
  }

  /** In the background: an ApplicationMaster that hangs must not hold up the other jobs. */
  private refreshCounts(id: string): void {
    const asked = performance.now();
    if (asked < this.nextCountsAt) return;
    this.nextCountsAt = Infinity;
    void this.context.cluster.resourceManager
      .taskCounts(id)
      .catch(() => undefined)
      .then((tasks) => {
        // One missed answer, as when the ApplicationMaster shuts down, does not undo what is known.
        if (tasks || this.counts?.id !== id || asked - this.lastCountedAt > countsLastMs) this.counts = { id, tasks };
        if (tasks) this.lastCountedAt = asked;
        this.nextCountsAt = asked + countsEveryMs;
      });
  }
}
