import type { Command } from 'commander';
import { seeThrough } from '../agent/stand-in.ts';
import { obstacles } from '../report/activity.ts';
import { getJob, standingOf } from '../store/jobs.ts';
import { cancelJobs } from '../store/steering.ts';
import { printResult } from './command.ts';
import { formatJobs, jobLine } from './job-lines.ts';
import { findTarget, type TargetOptions, withTarget } from './target.ts';
import { openWorkspace } from './workspace.ts';

const patienceMs = 5 * 60_000;

export function define(command: Command): void {
  withTarget(command).action(async (text: string, options: TargetOptions) => {
    const { db, config } = openWorkspace(options);
    const jobs = (await findTarget(db, text, options)).jobs.filter((job) => job.finishedAt === undefined);
    cancelJobs(db, jobs);

    let stopping = jobs;
    await seeThrough(db, config, 'follow', () => {
      stopping = stopping.filter(({ id }) => standingOf(db, id).state === 'running');
      return stopping.length === 0 || performance.now() > patienceMs;
    });
    if (stopping.length > 0) {
      const causes = obstacles(db).join('; ');
      throw new Error(`${stopping[0]!.key} is not confirmed stopped; the agent keeps trying${causes && `. ${causes}`}`);
    }
    const lines = jobs.map(({ id }) => jobLine(db, getJob(db, id)));
    printResult(options, { jobs: lines }, () =>
      lines.length > 0 ? formatJobs(lines, 'key') : `${text} has already ended`,
    );
  });
}
