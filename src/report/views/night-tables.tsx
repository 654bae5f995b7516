import type { VNode } from 'preact';
import { isUnfinished } from '../../store/states.ts';
import { formatClock } from '../format-time.ts';
import { formatDuration } from '../format.ts';
import type { Night, NightJob } from '../types.ts';
import { jobLabeller, predictedSeconds } from '../wording.ts';
import { JobLink, Section, State } from './parts.tsx';
import { type Column, figureColumn, Table } from './table.tsx';

export function NightTables({ night, jobs }: { night: Night; jobs: NightJob[] }): VNode {
  const label = jobLabeller(night);
  const clock = (at: number): string => formatClock(at, night.timezone);
  const unfinished = new Map(night.jobs.filter((job) => isUnfinished(job.state)).map((job) => [job.id, job]));
  const waitsFor = (job: NightJob): string | undefined => {
    const [first, ...others] = job.after.flatMap((id) => unfinished.get(id) ?? []);
    return first && `after ${label(first)}${others.length > 0 ? ` and ${others.length} more` : ''}`;
  };
  const first: Column<NightJob>[] = [
    { title: 'Job', cell: (job) => <JobLink id={job.id} label={label(job)} /> },
    { title: 'State', cell: (job) => <State state={job.state} /> },
  ];
  const started = figureColumn<NightJob>('Started', (job) => job.startedAt, clock);
  const predicted = figureColumn('Predicted', predictedSeconds, formatDuration);
  const last: Column<NightJob>[] = [
    figureColumn('Usual', (job) => job.usualSeconds, formatDuration),
    figureColumn('Reducers', (job) => job.reduces),
    figureColumn('Attempts', (job) => (job.attempts > 1 ? job.attempts : undefined)),
    {
      title: 'Deadline',
      cell: ({ deadline }) =>
        deadline && (
          <span class="unbroken">
            {clock(deadline.at)} {deadline.outlook}
          </span>
        ),
    },
  ];
  const queueColumns: Column<NightJob>[] = [
    ...first,
    { title: 'Progress', cell: (job) => job.detail ?? waitsFor(job) },
    started,
    figureColumn('Expected end', (job) => job.expectedFinishAt, clock),
    predicted,
    ...last,
  ];
  const endedColumns: Column<NightJob>[] = [
    ...first,
    started,
    figureColumn('Ended', (job) => job.finishedAt, clock),
    figureColumn('Took', (job) => job.seconds, formatDuration),
    predicted,
    figureColumn('Off by', percentOff, (percent) => `${percent > 0 ? '+' : ''}${percent}%`),
    ...last,
  ];
  const queue = ['running', 'waiting'].flatMap((state) => jobs.filter((job) => job.state === state));
  const ended = jobs.filter((job) => !isUnfinished(job.state));
  return (
    <>
      {queue.length > 0 && (
        <Section title="Queue">
          <Table rows={queue} columns={queueColumns} />
        </Section>
      )}
      {ended.length > 0 && (
        <Section title="Predicted against actual">
          <Table rows={ended} columns={endedColumns} />
        </Section>
      )}
    </>
  );
}

function percentOff(job: NightJob): number | undefined {
  const predicted = predictedSeconds(job);
  if (job.state !== 'succeeded' || !predicted || job.seconds === undefined) return undefined;
  return Math.round((100 * (job.seconds - predicted)) / predicted);
}
