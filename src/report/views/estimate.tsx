import type { VNode } from 'preact';
import type { PlannedJob } from '../../planning/types.ts';
import { axisAround } from '../charts/sizes.ts';
import type { GanttRow } from '../charts/types.ts';
import { formatDuration } from '../format.ts';
import { plannedSpans } from '../spans.ts';
import { Chart, type Key, phaseKey } from './chart.tsx';
import { Section } from './parts.tsx';
import { type Column, figureColumn, Table } from './table.tsx';

export interface EstimatedJob extends PlannedJob {
  maps: number;
  after?: string[];
  basis?: string;
  reducesReason?: string;
}

export interface EstimatedOrder {
  name: string;
  makespanSeconds: number;
  meanCompletionSeconds: number;
  /** Empty where only the totals are known. */
  jobs: EstimatedJob[];
}

/** What `plan` or `simulate` predicts. The first order is the one that the others are compared with. */
export interface Estimate {
  notes: string[];
  lowerBoundSeconds: number;
  orders: EstimatedOrder[];
}

const jobColumns: Column<EstimatedJob>[] = [
  { title: 'Job', cell: (job) => job.name },
  figureColumn('Maps', (job) => job.maps || undefined),
  figureColumn('Reducers', (job) => (job.maps ? job.reduces : undefined)),
  figureColumn('Starts', (job) => job.releaseSeconds, formatDuration),
  figureColumn('Maps end', (job) => (job.maps ? job.mapsEndSeconds : undefined), formatDuration),
  figureColumn('Ends', (job) => job.finishSeconds, formatDuration),
  { title: 'After', cell: (job) => job.after?.join(', ') || undefined },
  { title: 'Times from', cell: (job) => job.basis },
  { title: 'Why these reducers', cell: (job) => job.reducesReason },
];

export function EstimateView({ estimate }: { estimate: Estimate }): VNode {
  const { notes, lowerBoundSeconds, orders } = estimate;
  const best = orders.find((order) => order.name === 'auto') ?? orders.filter((order) => order.jobs.length > 0).pop();
  const charts = orders
    .filter((order) => order.jobs.length > 0)
    .map(({ name, jobs }) => ({ name, rows: ganttRows(jobs) }));
  // One axis for all, so that a shorter night looks shorter.
  const axis = axisAround(charts.flatMap((chart) => chart.rows));
  const legend: Key = best?.jobs.some((job) => job.maps === 0) ? [...phaseKey, ['other', 'other work']] : phaseKey;
  return (
    <>
      <div class="heading">
        <div>
          <h1>Estimated to end after {formatDuration(best?.makespanSeconds ?? 0)}</h1>
          <p class="muted">
            {notes.join(' ')} No order ends before {formatDuration(lowerBoundSeconds)}.
          </p>
        </div>
      </div>
      <Section title="Estimates">
        <Table rows={orders} columns={orderColumns(orders)} />
      </Section>
      {axis &&
        charts.map(({ name, rows }) => (
          <Section>
            <Chart title={`Order: ${name}`} legend={legend} spec={{ kind: 'gantt', axis, rows }} />
          </Section>
        ))}
      {best && (
        <Section title={`Jobs in order: ${best.name}`}>
          <Table rows={best.jobs} columns={jobColumns} />
        </Section>
      )}
    </>
  );
}

function orderColumns([base]: EstimatedOrder[]): Column<EstimatedOrder>[] {
  const pair = (title: string, field: 'makespanSeconds' | 'meanCompletionSeconds'): Column<EstimatedOrder>[] => [
    figureColumn(title, (order) => order[field], formatDuration),
    {
      title: `${title}: gain`,
      cell: (order) =>
        base && order !== base && order[field] > 0 ? `${(base[field] / order[field]).toFixed(2)}x` : undefined,
    },
  ];
  return [
    { title: 'Order', cell: (order) => order.name },
    ...pair('Batch ends', 'makespanSeconds'),
    ...pair('Average job ends', 'meanCompletionSeconds'),
  ];
}

function ganttRows(jobs: EstimatedJob[]): GanttRow[] {
  const ids = new Map(jobs.map((job, id) => [job.name, id]));
  return jobs.map((job, id) => ({
    id,
    label: job.name,
    spans: plannedSpans({
      ...job,
      releaseAt: job.releaseSeconds * 1000,
      mapsStartAt: job.mapsStartSeconds * 1000,
      mapsEndAt: job.mapsEndSeconds * 1000,
      finishAt: job.finishSeconds * 1000,
    }),
    after: job.after?.flatMap((name) => ids.get(name) ?? []) ?? [],
    details: () => [
      `${formatDuration(job.releaseSeconds)} to ${formatDuration(job.finishSeconds)}`,
      `maps: ${job.maps}, reducers: ${job.reduces}`,
    ],
  }));
}
