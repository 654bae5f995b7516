import type { VNode } from 'preact';
import type { Failure, Night } from '../types.ts';
import { type Finding, findingsOf, findingTitles } from '../wording.ts';
import { Commands, JobLink, Section, State, useFirst } from './parts.tsx';

export function NightFindings({ night }: { night: Night }): VNode {
  const findings = findingsOf(night);
  return (
    <>
      {night.failures.length > 0 && <Failures failures={night.failures} />}
      <div class="cards">
        {findingTitles.map(
          ([kind, title]) =>
            findings[kind].length > 0 && <FindingList key={kind} title={title} findings={findings[kind]} />,
        )}
      </div>
    </>
  );
}

function Failures({ failures }: { failures: Failure[] }): VNode {
  const [shown, more] = useFirst(failures, 3);
  return (
    <Section title="Failed">
      {shown.map(({ jobId, job, state, cause, nextCommands }) => (
        <div key={jobId} class="failure">
          <p>
            <b>
              <JobLink id={jobId} label={job} />
            </b>{' '}
            <State state={state} /> {cause}
          </p>
          <Commands commands={nextCommands} />
        </div>
      ))}
      {more}
    </Section>
  );
}

function FindingList({ title, findings }: { title: string; findings: Finding[] }): VNode {
  const [shown, more] = useFirst(findings, 4);
  return (
    <Section title={title}>
      {shown.map(({ jobId, job, text }) => (
        <p key={jobId}>
          <JobLink id={jobId} label={job} /> <span class="muted finding">{text}</span>
        </p>
      ))}
      {more}
    </Section>
  );
}
