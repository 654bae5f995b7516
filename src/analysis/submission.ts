import { pathEdges } from '../batch/path-order.ts';
import { groupBy } from '../collections.ts';
import type { PastRun } from '../profiling/past-run.ts';
import type { Night } from './nights.ts';

/** A job submitted this soon after another ended was waiting for it, with room for a client and a few `hadoop fs`. */
const followsWithinMs = 60_000;

/** How one job came to be submitted when it was. */
export interface Submission {
  run: PastRun;
  /** The job that it waited for. Without one, it was started by the clock. */
  follows?: PastRun;
  /** From the end of that job to this one's submission. */
  pauseSeconds: number;
  /** When the first job of its chain was submitted, from the start of the night. */
  chainStartSeconds: number;
}

export function submissionsOf({ runs, startedAt }: Night): Submission[] {
  const byFinish = runs.toSorted((a, b) => a.finishedAt - b.finishedAt);
  const found = new Map<PastRun, Submission>();
  let ended = 0;
  for (const run of runs) {
    while ((byFinish[ended]?.finishedAt ?? Infinity) < run.submittedAt) ended++;
    const last = byFinish[ended - 1];
    const before = last && run.submittedAt - last.finishedAt <= followsWithinMs ? found.get(last) : undefined;
    found.set(run, {
      run,
      follows: before?.run,
      pauseSeconds: before ? (run.submittedAt - before.run.finishedAt) / 1000 : 0,
      chainStartSeconds: before?.chainStartSeconds ?? (run.submittedAt - startedAt) / 1000,
    });
  }
  return [...found.values()];
}

/** For each job id, the jobs that it needs: by their paths, or by their order where a job shows no output. */
export function dependenciesOf(submissions: Submission[]): Map<string, string[]> {
  const runs = new Map(submissions.map(({ run }) => [run.jobId, run]));
  const jobs = submissions.map(({ run }) => ({
    name: run.jobId,
    step: { kind: 'command' as const, words: [] },
    inputs: run.inputPaths,
    outputs: run.outputPaths,
    after: [],
    waitFor: [],
  }));
  // Two jobs that really overlapped do not need each other, whatever their paths suggest.
  const byPath = pathEdges(jobs, new Map()).filter(
    ({ before, after }) => (runs.get(before)?.finishedAt ?? 0) <= (runs.get(after)?.submittedAt ?? 0),
  );
  const unexplained = submissions.flatMap(({ run, follows }) =>
    follows && [run, follows].some((job) => job.outputPaths.length === 0)
      ? { before: follows.jobId, after: run.jobId }
      : [],
  );
  const edges = groupBy([...byPath, ...unexplained], (edge) => edge.after);
  return new Map([...edges].map(([job, own]) => [job, [...new Set(own.map((edge) => edge.before))]]));
}
