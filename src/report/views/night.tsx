import type { VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { Night, NightRun } from '../types.ts';
import {
  countsInOrder,
  describeDeadlinesMet,
  describeSaving,
  describeTimes,
  headline,
  keyOf,
  verdictOf,
} from '../wording.ts';
import { NightCharts } from './night-charts.tsx';
import { NightFindings } from './night-findings.tsx';
import { NightTables } from './night-tables.tsx';
import { Filter, State, useFirst, Warning } from './parts.tsx';
import { SurroundingsContext } from './surroundings.ts';

export function NightView({ night }: { night: Night }): VNode {
  const interactive = useContext(SurroundingsContext).mountChart !== undefined;
  const [matches, setMatches] = useState<(label: string) => boolean>(() => () => true);
  const jobs = night.jobs.filter((job) => matches(keyOf(job)));
  const [runs, moreRuns] = useFirst(night.runs, 6);
  return (
    <>
      <div class="heading">
        <div>
          <h1>{headline(night)}</h1>
          <p class="muted">
            {[describeDeadlinesMet(night), `Times are in ${night.timezone}`].filter(Boolean).join('. ')}.
          </p>
        </div>
        {interactive && night.jobs.length > 1 && <Filter onChange={(test) => setMatches(() => test)} />}
      </div>
      {night.warnings.map((warning) => (
        <Warning text={warning} />
      ))}
      <div class="cards">
        {runs.map((run) => (
          <RunCard run={run} timezone={night.timezone} />
        ))}
      </div>
      {moreRuns}
      <NightFindings night={night} />
      {interactive && jobs.length > 0 && <NightCharts night={night} jobs={jobs} />}
      {jobs.length < night.jobs.length && (
        <p class="muted">
          {jobs.length} of {night.jobs.length} jobs match.
        </p>
      )}
      <NightTables night={night} jobs={jobs} />
    </>
  );
}

function RunCard({ run, timezone }: { run: NightRun; timezone: string }): VNode {
  return (
    <section class={`run ${verdictOf(run)}`}>
      <h2>
        {run.batch} <span class="muted">{run.date}</span>{' '}
        {countsInOrder(run.counts).map(([state, count]) => (
          <>
            <State state={state}>
              {count} {state}
            </State>{' '}
          </>
        ))}
      </h2>
      <p class="sentence">{describeTimes(run, timezone)}</p>
      <p class="muted">{describeSaving(run)}</p>
    </section>
  );
}
