import { seeThrough } from '../agent/stand-in.ts';
import { jobsOfRun } from '../store/jobs.ts';
import { getRun } from '../store/runs.ts';
import { type CommonOptions, printResult } from './command.ts';
import { ProgressDisplay } from './progress.ts';
import { formatRun, summariseRun } from './run-summary.ts';
import type { Workspace } from './workspace.ts';

export interface Following {
  /** Further lines of progress. */
  remarks?: () => string[];
  /** Asked once the run has finished. A process can stand in for the agent only once, so later work is awaited here too. */
  isWindingUp?: () => boolean;
}

/** Shows a run's progress until it ends, doing the agent's work if there is none. Ctrl-C leaves it running. */
export async function awaitRun(
  { db, config }: Workspace,
  runId: number,
  { remarks, isWindingUp }: Following = {},
): Promise<'finished' | 'interrupted'> {
  const display = new ProgressDisplay(db, runId, remarks);
  const isOver = (): boolean => getRun(db, runId).finishedAt !== undefined && !isWindingUp?.();
  let interrupted = false;
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => (interrupted = true));
  await seeThrough(db, config, 'dispatch', () => {
    display.update();
    return interrupted || isOver();
  });
  display.finish();
  return isOver() ? 'finished' : 'interrupted';
}

/** `awaitRun`, then the summary and the exit status. */
export async function followRun(workspace: Workspace, runId: number, options: CommonOptions): Promise<void> {
  const { db } = workspace;
  if ((await awaitRun(workspace, runId)) === 'interrupted') {
    console.error(
      `Running jobs carry on. \`warpbeam run\` attaches again, and \`warpbeam cancel ${runId}\` stops them.`,
    );
    process.exitCode = 130;
    return;
  }
  const summary = summariseRun(db, getRun(db, runId), jobsOfRun(db, runId));
  printResult(options, summary, () => formatRun(summary));
  if (summary.state !== 'succeeded') process.exitCode = 1;
}
