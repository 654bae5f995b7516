import type { VNode } from 'preact';
import { axisAround } from '../charts/sizes.ts';
import type { GanttRow } from '../charts/types.ts';
import { formatClock } from '../format-time.ts';
import { formatDuration } from '../format.ts';
import type { Night, NightJob } from '../types.ts';
import { describeDeadline, jobLabeller } from '../wording.ts';
import { Chart, type Key, phaseKey } from './chart.tsx';
import { Section } from './parts.tsx';

const memoryKey: Key = [
  ['ours', 'our jobs'],
  ['overhead', 'other users'],
];

export function NightCharts({ night, jobs }: { night: Night; jobs: NightJob[] }): VNode | null {
  const { timezone, usage } = night;
  const label = jobLabeller(night);
  const rows = jobs.map((job) => ganttRow(job, label(job), timezone));
  const axis = axisAround(rows, timezone);
  if (!axis) return null;
  const now = night.runs.some((run) => !run.finishedAt) ? night.generatedAt : undefined;
  const optionalKey: [shown: boolean, swatch: string, meaning: string][] = [
    [jobs.some((job) => job.spans.some((span) => span.kind === 'other')), 'other', 'other work'],
    [jobs.some((job) => job.spans.some((span) => span.kind === 'failed')), 'failure', 'failed'],
    [jobs.some((job) => job.expectedSpans.length > 0), 'maps expected', 'expected'],
    [jobs.some((job) => job.predicted), 'comparison', 'first plan'],
    [jobs.some((job) => job.deadline && job.deadline.at <= axis.to), 'deadline', 'deadline'],
  ];
  const legend: Key = [...phaseKey, ...optionalKey.filter(([shown]) => shown).map(([, ...entry]) => entry)];
  return (
    <Section>
      <Chart title="Plan against actual" legend={legend} spec={{ kind: 'gantt', axis, rows, now }} />
      {usage.length > 0 && <Chart title="Containers in use" spec={{ kind: 'containers', axis, usage }} />}
      {usage.some((sample) => sample.othersMb > 0) && (
        <Chart title="Share of the queue's memory" legend={memoryKey} spec={{ kind: 'memory', axis, usage }} />
      )}
    </Section>
  );
}

function ganttRow(job: NightJob, label: string, timezone: string): GanttRow {
  const { id, spans, expectedSpans, predicted, after, startedAt, finishedAt, expectedFinishAt } = job;
  const during = (from: number, to: number): string =>
    `${formatClock(from, timezone)} to ${formatClock(to, timezone)}, ${formatDuration((to - from) / 1000)}`;
  const details = (): (string | undefined | 0)[] => [
    job.detail ? `${job.state}: ${job.detail}` : job.state,
    startedAt && (finishedAt ? `ran ${during(startedAt, finishedAt)}` : `since ${formatClock(startedAt, timezone)}`),
    expectedFinishAt && `expected to end at ${formatClock(expectedFinishAt, timezone)}`,
    predicted && `first plan ${during(predicted.from, predicted.to)}`,
    describeDeadline(job, timezone),
  ];
  const lines = (): string[] => details().filter((line) => typeof line === 'string');
  return {
    id,
    label,
    spans,
    expectedSpans,
    comparison: predicted,
    after,
    deadlineAt: job.deadline?.at,
    failed: job.state === 'failed' || job.state === 'lost',
    details: lines,
  };
}
