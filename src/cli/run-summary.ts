import { quote } from 'shlex';
import { formatDuration } from '../report/format.ts';
import type { Store } from '../store/database.ts';
import type { Job, Run } from '../store/rows.ts';
import { allSucceeded, countStates, describeCounts, type StateCounts } from '../store/runs.ts';
import { formatJobs, inReleaseOrder, type JobLine, jobLine } from './job-lines.ts';

export interface RunSummary {
  run: number;
  batch: string;
  date: string;
  state: 'queued' | 'running' | 'succeeded' | 'failed';
  counts: StateCounts;
  seconds: number;
  jobs: JobLine[];
}

export function summariseRun(db: Store, run: Run, jobs: Job[]): RunSummary {
  const counts = countStates(db, run.id);
  const ending = allSucceeded(counts) ? 'succeeded' : 'failed';
  return {
    run: run.id,
    batch: run.batch,
    date: run.date,
    state: run.finishedAt ? ending : run.admittedAt ? 'running' : 'queued',
    counts,
    seconds: ((run.finishedAt ?? Date.now()) - run.createdAt) / 1000,
    jobs: inReleaseOrder(jobs).map((job) => jobLine(db, job)),
  };
}

export function formatRun(summary: RunSummary): string {
  const { batch, date, run, state, counts, seconds, jobs } = summary;
  const headline = `${batch} for ${date} (run ${run}) ${state} after ${formatDuration(seconds)}: ${describeCounts(counts)}`;
  return [formatJobs(jobs, 'name'), '', headline, ...nextSteps(summary)].join('\n');
}

function nextSteps({ run, jobs }: RunSummary): string[] {
  const first = (state: string): string | undefined => {
    const job = jobs.find((line) => line.state === state);
    return job && quote(`${run}/${job.name}`);
  };
  const [failed, lost] = [first('failed'), first('lost')];
  return [
    ...(failed ? [`See why: warpbeam logs ${failed}`, `Once mended: warpbeam rerun ${run} --failed`] : []),
    ...(lost ? [`Check its output, then: warpbeam mark ${lost} succeeded, or warpbeam rerun ${lost}`] : []),
  ];
}
