import type { Command } from 'commander';
import { obstacles } from '../report/activity.ts';
import { formatDuration, formatTable, printable } from '../report/format.ts';
import { agentIsRunning } from '../store/agent-lock.ts';
import type { Store } from '../store/database.ts';
import { selectJobs } from '../store/jobs.ts';
import { recentRuns, type RunLine } from '../store/overview.ts';
import { describeCounts } from '../store/runs.ts';
import { printResult } from './command.ts';
import { formatJobs, type JobLine, jobLine } from './job-lines.ts';
import { formatRun, summariseRun } from './run-summary.ts';
import { findTarget, type TargetOptions, withTarget } from './target.ts';
import { inSnapshot, openWorkspace } from './workspace.ts';

const finishedRunsShown = 10;
const jobsShown = 30;

export function define(command: Command): void {
  withTarget(command, '[target]').action(async (text: string | undefined, options: TargetOptions) => {
    const { db, config } = openWorkspace(options);
    const agentRunning = agentIsRunning(config.stateDir);
    const health = { agentRunning, obstacles: obstacles(db, agentRunning) };
    const heading = [
      agentRunning ? 'The agent is running.' : 'No agent is running.',
      ...health.obstacles.map(printable),
    ].join('\n');

    if (text === undefined) {
      const overview = await inSnapshot(db, () => ({ runs: recentRuns(db, finishedRunsShown), jobs: jobsOfNote(db) }));
      printResult(options, { ...health, ...overview }, () =>
        [heading, ...formatOverview(overview.runs, overview.jobs)].join('\n\n'),
      );
      return;
    }
    const summary = await inSnapshot(db, async () => {
      const { run, jobs } = await findTarget(db, text, options);
      return summariseRun(db, run, jobs);
    });
    printResult(options, { ...health, ...summary }, () => `${heading}\n\n${formatRun(summary)}`);
  });
}

/** What is running, what went wrong in the last day, and what comes next. */
function jobsOfNote(db: Store): JobLine[] {
  const dayAgo = Date.now() - 24 * 3600_000;
  const jobs = [
    ...selectJobs(db, "WHERE state = 'running' ORDER BY startedAt"),
    ...selectJobs(
      db,
      `WHERE state IN ('failed', 'lost') AND finishedAt > ? ORDER BY finishedAt DESC LIMIT ${jobsShown}`,
      dayAgo,
    ),
  ];
  const next = selectJobs(
    db,
    "WHERE state = 'waiting' ORDER BY rank NULLS LAST LIMIT ?",
    Math.max(0, jobsShown - jobs.length),
  );
  return [...jobs, ...next].map((job) => jobLine(db, job));
}

function formatOverview(runs: RunLine[], jobs: JobLine[]): string[] {
  if (runs.length === 0) return ['Nothing has been queued yet.'];
  const rows = runs.map(({ run, batch, date, createdAt, admittedAt, finishedAt, counts }) => [
    run,
    batch,
    date,
    finishedAt ? 'finished' : admittedAt ? 'running' : 'queued',
    formatDuration(((finishedAt ?? Date.now()) - createdAt) / 1000),
    describeCounts(counts),
  ]);
  const runTable = formatTable(['RUN', 'BATCH', 'DATE', 'STATE', 'TIME', 'JOBS'], rows);
  return jobs.length > 0 ? [runTable, formatJobs(jobs, 'key')] : [runTable];
}
