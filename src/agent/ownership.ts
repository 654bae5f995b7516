import type { Application } from '../hadoop/types.ts';
import { applicationsOf, historyId, isLive, saveApplication, tagPrefix } from '../store/attempts.ts';
import { sql } from '../store/database.ts';
import type { Attempt, Job, OwnedApplication } from '../store/rows.ts';
import type { AgentContext } from './context.ts';
import { maskFor } from './job-logs.ts';

/** How long JobHistory gets to learn of an application that the ResourceManager has forgotten. */
const forgottenGraceMs = 120_000;
const clockSkewMs = 5000;
const diagnosticsLength = 600;

export interface Holdings {
  applications: OwnedApplication[];
  /** Those that the ResourceManager shows alive now. */
  live: Application[];
  /** False while some application's fate is still being looked up. */
  complete: boolean;
}

/** Works out which applications belong to one attempt, and keeps the store's record of them current. */
export class Ownership {
  private readonly foreignIds = new Set<string>();
  private readonly missingSince = new Map<string, number>();

  constructor(
    private readonly context: AgentContext,
    private readonly attempt: Pick<Attempt, 'tag' | 'createdAt' | 'clusterCreatedAt'>,
    private readonly job: Job,
  ) {}

  async update(tagged: Application[], claimedIds: string[], announcedIds: string[]): Promise<Holdings> {
    const { db, cluster } = this.context;
    const { tag } = this.attempt;
    const known = new Map(applicationsOf(db, tag).map((application) => [application.id, application]));
    const seen = new Map(tagged.filter(({ tags }) => tags.includes(tag)).map((found) => [found.id, found]));
    let complete = true;

    for (const id of new Set([...known.keys(), ...claimedIds, ...announcedIds])) {
      const before = known.get(id);
      if (seen.has(id) || this.foreignIds.has(id) || (before && !isLive(before))) continue;
      const found = await cluster.resourceManager.application(id);
      if (!found && !before && !claimedIds.includes(id)) continue;
      if (!found) complete = (await this.settleForgotten(id, before)) && complete;
      else if (before || this.confirms(found)) seen.set(id, found);
      else this.foreignIds.add(id);
    }

    for (const application of seen.values()) {
      this.missingSince.delete(application.id);
      const before = known.get(application.id);
      const diagnostics = maskFor(this.job)(application.diagnostics).replace(/\s+/g, ' ').trim();
      if (before?.state === application.state && (before.diagnostics !== '' || diagnostics === '')) continue;
      saveApplication(db, tag, { ...application, diagnostics: diagnostics.slice(0, diagnosticsLength) });
    }
    return { applications: applicationsOf(db, tag), live: [...seen.values()].filter(isLive), complete };
  }

  /** An id in a log is only a claim: a driver may print anyone's. */
  private confirms({ id, user, startedAt, tags }: Application): boolean {
    const ourUsers = [this.context.config.hadoop.user, this.job.spec.env?.HADOOP_USER_NAME];
    return (
      ourUsers.includes(user) &&
      this.isDuringAttempt(startedAt) &&
      !tags.some((tag) => tag.startsWith(tagPrefix)) &&
      !sql(this.context.db, 'SELECT 1 FROM applications WHERE id = ?').get(id)
    );
  }

  /** For a time by the cluster's clock. */
  private isDuringAttempt(time = 0): boolean {
    return time >= (this.attempt.clusterCreatedAt ?? this.attempt.createdAt) - clockSkewMs;
  }

  /** True once there is nothing more to wait for. */
  private async settleForgotten(id: string, before?: OwnedApplication): Promise<boolean> {
    const { db, cluster, problems } = this.context;
    const since = this.missingSince.get(id) ?? performance.now();
    this.missingSince.set(id, since);
    const outcome = await problems.guard('JobHistory', () => cluster.jobHistory?.outcome(historyId(id)));
    if (!outcome && performance.now() - since < forgottenGraceMs) return false;
    if (outcome && !before && !this.isDuringAttempt(outcome.finishedAt)) {
      this.foreignIds.add(id);
    } else {
      const ending = { state: outcome?.state ?? ('unknown' as const), finishedAt: outcome?.finishedAt };
      saveApplication(db, this.attempt.tag, { ...before, id, diagnostics: '', ...ending });
    }
    return true;
  }
}
