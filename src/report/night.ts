import { dayMs } from '../batch/wall-clock.ts';
import { groupBy } from '../collections.ts';
import { least, most } from '../profiling/statistics.ts';
import { selectRows, type Store } from '../store/database.ts';
import { jobsOfRun } from '../store/jobs.ts';
import type { Job, Run, UsageSample } from '../store/rows.ts';
import { edgesOfRun, type StateCounts } from '../store/runs.ts';
import { formatMoment } from './format-time.ts';
import { nextCommands } from './next-commands.ts';
import { describeJob } from './night-job.ts';
import { batchAndDate, nightMs, type RunFilter, selectNightRuns } from './select-runs.ts';
import type { Failure, Night, NightJob, NightRun } from './types.ts';

const mostUsageSamples = 600;

interface Entry {
  run: Run;
  job: Job;
  shown: NightJob;
}

export function readNight(db: Store, filter: RunFilter, now = Date.now()): Night {
  // One transaction, so that another process's write cannot fall between two of the queries.
  return db.transaction((): Night => {
    const runs = selectNightRuns(db, filter, now);
    const entries = runs.flatMap((run) => entriesOf(db, run, now));
    const groups = groupBy(entries, ({ run }) => (run.kind === 'command' ? batchAndDate(run) : run.id));
    const summaries = [...groups.values()].map(summarise);
    const from = least(summaries.map((run) => run.startedAt));
    const to = most(summaries.map((run) => run.finishedAt ?? now));
    const timezone = runs.at(-1)?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
    // Otherwise a mailed "all jobs succeeded" would go on arriving after the agent had died.
    const isStale = !filter.date && to !== undefined && now - to > dayMs;
    const staleness = isStale ? [`Nothing has run since ${formatMoment(to, timezone)}.`] : [];
    return {
      generatedAt: now,
      timezone,
      warnings: [...staleness, ...notStarted(db, filter, now)],
      runs: summaries,
      failures: entries
        .filter(({ job }) => job.state === 'failed' || job.state === 'lost')
        .map((entry) => failureOf(db, entry)),
      jobs: entries.sort(byStart).map((entry) => entry.shown),
      usage: from && to ? usageBetween(db, from, to) : [],
    };
  })();
}

function entriesOf(db: Store, run: Run, now: number): Entry[] {
  const edges = groupBy(edgesOfRun(db, run.id), (edge) => edge.jobId);
  return jobsOfRun(db, run.id).map((job) => {
    const after = edges.get(job.id)?.map((edge) => edge.afterId) ?? [];
    return { run, job, shown: describeJob(db, job, run, after, now) };
  });
}

function byStart(a: Entry, b: Entry): number {
  const never = Number.MAX_SAFE_INTEGER;
  const started = ({ shown }: Entry): number => shown.spans[0]?.from ?? never;
  const planned = ({ shown, job }: Entry): number => (shown.expectedFinishAt && job.plan?.releaseAt) ?? never;
  const rank = ({ job }: Entry): number => job.rank ?? never;
  return started(a) - started(b) || planned(a) - planned(b) || rank(a) - rank(b) || a.job.id - b.job.id;
}

function summarise(entries: Entry[]): NightRun {
  const runs = [...new Set(entries.map((entry) => entry.run))];
  const { batch, date, kind, forecast } = runs[0]!;
  const counts: StateCounts = {};
  for (const { job } of entries) counts[job.state] = (counts[job.state] ?? 0) + 1;
  const unseenJobs = entries.filter(({ job }) => job.firstPlan?.guessed).length;
  const firstLaunch = least(entries.map(({ shown }) => shown.spans[0]?.from));
  return {
    batch,
    date,
    kind,
    counts,
    startedAt: firstLaunch ?? runs[0]!.createdAt,
    finishedAt: runs.every((run) => run.finishedAt) ? endOf(entries) : undefined,
    expectedFinishAt: most(entries.map(({ shown }) => shown.expectedFinishAt)),
    unseenJobs,
    forecast: runs.length === 1 && unseenJobs < entries.length ? forecast : undefined,
  };
}

function endOf(entries: Entry[]): number | undefined {
  return most(entries.map(({ shown }) => shown.finishedAt)) ?? most(entries.map(({ run }) => run.finishedAt));
}

function failureOf(db: Store, { run, job }: Entry): Failure {
  const cause = job.reason ?? 'no cause was recorded';
  return {
    jobId: job.id,
    job: job.key,
    date: run.date,
    state: job.state,
    cause,
    nextCommands: nextCommands(db, job, run),
  };
}

/** A batch that never began has no run to show, and is the easiest trouble to overlook. */
function notStarted(db: Store, { batch, date }: RunFilter, now: number): string[] {
  const text = `SELECT message FROM events WHERE kind = 'not-started' AND batch = coalesce(?, batch)
    AND ${date ? 'date = ?' : 'createdAt > ?'} ORDER BY id DESC LIMIT 10`;
  return selectRows<{ message: string }>(db, text, [batch ?? null, date ?? now - nightMs]).map((row) => row.message);
}

/** The last sample of each slice of the time, carried on to its end. */
function usageBetween(db: Store, from: number, to: number): UsageSample[] {
  const text = `SELECT max(at) AS at, containers, ourMb, othersMb, capacityMb FROM usage WHERE at BETWEEN ? AND ?
    GROUP BY CAST(at / ? AS INTEGER) ORDER BY 1`;
  const samples = selectRows<UsageSample>(db, text, [from, to, Math.max(1, (to - from) / mostUsageSamples)]);
  const last = samples.at(-1);
  return last ? [...samples, { ...last, at: to }] : [];
}
