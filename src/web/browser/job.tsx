import type { VNode } from 'preact';
import { formatMoment } from '../../report/format-time.ts';
import { formatDuration } from '../../report/format.ts';
import type { AttemptDetail, JobDetail } from '../../report/types.ts';
import { Chart, type Key } from '../../report/views/chart.tsx';
import { CurveView } from '../../report/views/curve.tsx';
import { Commands, Facts, JobLink, Section, State } from '../../report/views/parts.tsx';
import { type Column, figureColumn, Table } from '../../report/views/table.tsx';
import { describeDeadline, keyOf, optionalDuration, predictedSeconds } from '../../report/wording.ts';
import { LogView } from './log.tsx';

const historyKey: Key = [
  ['success', 'succeeded'],
  ['failure', 'failed'],
  ['prediction', 'predicted'],
];

export function JobView({ detail }: { detail: JobDetail }): VNode {
  const { job, timezone, attempts, history } = detail;
  const withLogs = attempts.filter((attempt) => attempt.hasLogs);
  return (
    <>
      <div class="heading">
        <div>
          <h1>
            {keyOf(job)} <State state={job.state} />
          </h1>
          <p class="muted">
            For <a href={`#/dates/${job.date}`}>{job.date}</a>. Times are in {timezone}.
          </p>
        </div>
      </div>
      <Section>
        <JobFacts detail={detail} />
      </Section>
      {attempts.length > 0 && (
        <Section title="Attempts">
          <Table rows={attempts} columns={attemptColumns(timezone)} />
        </Section>
      )}
      {withLogs.length > 0 && <LogView jobId={job.id} attempts={withLogs} />}
      <div class="cards wide">
        {history.length > 0 && (
          <Section title="History">
            <Chart title="Time taken by date" legend={historyKey} spec={{ kind: 'history', history }} />
          </Section>
        )}
        {detail.curves.map((curve) => (
          <CurveView curve={curve} />
        ))}
      </div>
    </>
  );
}

function JobFacts({ detail }: { detail: JobDetail }): VNode {
  const { job, timezone, reasons, after, nextCommands } = detail;
  const withReason = (value?: string | number, reason?: string): VNode | undefined =>
    (value ?? reason) === undefined ? undefined : (
      <>
        {value} <span class="muted">{reason}</span>
      </>
    );
  const earlier = after.map(({ id, key, state, reason }) => (
    <div key={id}>
      <JobLink id={id} label={key} /> <State state={state} /> <span class="muted">{reason}</span>
    </div>
  ));
  return (
    <Facts
      facts={[
        [job.state === 'running' ? 'Progress' : 'Why', job.detail],
        ['Next', nextCommands.length > 0 && <Commands commands={nextCommands} />],
        ['Command', <code>{detail.command}</code>],
        [job.state === 'running' ? 'So far' : 'Took', optionalDuration(job.seconds)],
        ['Expected end', job.expectedFinishAt && formatMoment(job.expectedFinishAt, timezone)],
        ['Predicted', withReason(optionalDuration(predictedSeconds(job)), reasons.times)],
        ['Usual', optionalDuration(job.usualSeconds)],
        ['Deadline', describeDeadline(job, timezone)],
        ['Reducers', withReason(job.reduces, reasons.reducers)],
        ['Place', reasons.place],
        ['After', earlier.length > 0 && earlier],
      ]}
    />
  );
}

function attemptColumns(timezone: string): Column<AttemptDetail>[] {
  const application = ({ id, state, trackingUrl }: AttemptDetail['applications'][number]): VNode => (
    <div key={id} class="unbroken">
      <a href={trackingUrl} target="_blank" rel="noreferrer">
        {id}
      </a>{' '}
      <span class="muted">{state}</span>
    </div>
  );
  return [
    { title: '#', cell: (attempt) => attempt.number },
    { title: 'State', cell: (attempt) => <State state={attempt.state} /> },
    { title: 'Host', cell: (attempt) => attempt.host },
    figureColumn(
      'Started',
      (attempt) => attempt.startedAt,
      (at) => formatMoment(at, timezone),
    ),
    figureColumn('Took', ({ startedAt, finishedAt }) => finishedAt && (finishedAt - startedAt) / 1000, formatDuration),
    figureColumn('Exit', (attempt) => attempt.exitCode),
    {
      title: 'In YARN',
      cell: ({ applications }) => (applications.length > 0 ? applications.map(application) : undefined),
    },
    { title: 'Remarks', cell: (attempt) => attempt.remarks.join('; ') || undefined },
  ];
}
