import { groupBy } from '../collections.ts';
import type { Application } from '../hadoop/types.ts';
import type { DriverReport } from '../launch/types.ts';
import { liveAttempts } from '../store/attempts.ts';
import { getJob } from '../store/jobs.ts';
import type { Attempt } from '../store/rows.ts';
import { AttemptWatch } from './attempt-watch.ts';
import type { AgentContext } from './context.ts';
import { atMost } from './loop.ts';

export const resourceManagerSource = 'ResourceManager';

/** How long one slow edge node may hold up a poll. */
const inspectPatienceSeconds = 3;
/** The ResourceManager searches all its applications for tags, so while jobs just run, one answer serves this many polls. */
const pollsPerQuietLook = 4;

/** Compares the live attempts with their run directories and with YARN. A restarted agent adopts them just by this. */
export class Watcher {
  private watches = new Map<string, AttemptWatch>();
  private readonly reports = new Map<string, DriverReport>();
  private readonly busyHosts = new Set<string>();
  private lastLook?: { tagged: Application[]; pollsLeft: number };

  constructor(
    private readonly context: AgentContext,
    private readonly isBeingLaunched: (tag: string) => boolean,
  ) {}

  get liveApplications(): Application[] {
    return [...this.watches.values()].flatMap((watch) => watch.live);
  }

  async poll(): Promise<void> {
    const { db, problems } = this.context;
    const attempts = liveAttempts(db).filter(({ tag }) => !this.isBeingLaunched(tag));
    this.keepWatching(attempts);
    if (attempts.length === 0) return problems.clear(resourceManagerSource);

    await Promise.all([...groupBy(attempts, ({ host }) => host)].map(([host, onHost]) => this.inspect(host, onHost)));
    // An answer that comes later is kept for the next poll: it must not be paired with an earlier look at YARN.
    const answered = new Map(this.reports);
    this.reports.clear();

    const tagged = await this.lookAtYarn(attempts, answered);
    if (!tagged) return;
    const tend = async (attempt: Attempt): Promise<void> =>
      this.watches.get(attempt.tag)?.tendApplications(attempt, answered.get(attempt.tag), tagged);
    const failure = (await Promise.allSettled(attempts.map(tend))).find((result) => result.status === 'rejected');
    if (failure) problems.report('following jobs', failure.reason);
    else problems.clear('following jobs');
  }

  private async lookAtYarn(
    attempts: Attempt[],
    reports: Map<string, DriverReport>,
  ): Promise<Application[] | undefined> {
    const { cluster, problems } = this.context;
    const last = this.lastLook;
    if (last && --last.pollsLeft > 0) {
      const isQuiet = (attempt: Attempt): boolean =>
        this.watches.get(attempt.tag)!.isQuiet(attempt, reports.get(attempt.tag), last.tagged);
      if (attempts.every(isQuiet)) return last.tagged;
    }
    const tags = attempts.map(({ tag }) => tag);
    const tagged = await problems.guard(resourceManagerSource, () => cluster.resourceManager.taggedApplications(tags));
    this.lastLook = tagged && { tagged, pollsLeft: pollsPerQuietLook };
    return tagged;
  }

  private keepWatching(attempts: Attempt[]): void {
    const watchOf = (attempt: Attempt): AttemptWatch =>
      this.watches.get(attempt.tag) ?? new AttemptWatch(this.context, attempt, getJob(this.context.db, attempt.jobId));
    this.watches = new Map(attempts.map((attempt) => [attempt.tag, watchOf(attempt)]));
  }

  private async inspect(host: string, attempts: Attempt[]): Promise<void> {
    if (this.busyHosts.has(host)) return;
    this.busyHosts.add(host);
    const source = `edge node ${host}`;
    const { problems, launcher } = this.context;
    const wasFailing = problems.has(source);
    const inspection = problems
      .guard(source, async () => {
        const found = await launcher.inspect(
          host,
          attempts.map(({ tag }) => tag),
        );
        for (const [tag, report] of found) this.reports.set(tag, report);
        for (const attempt of attempts)
          await this.watches.get(attempt.tag)?.tendDriver(attempt, found.get(attempt.tag)!);
      })
      .finally(() => this.busyHosts.delete(host));
    await atMost(wasFailing ? 0.2 : inspectPatienceSeconds, inspection);
  }
}
