import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { CurveChart } from '../../report/charts/types.ts';
import { formatClock } from '../../report/format-time.ts';
import type { JobDetail, LiveNight } from '../../report/types.ts';
import { NightView } from '../../report/views/night.tsx';
import { Warning } from '../../report/views/parts.tsx';
import { JobView } from './job.tsx';
import { keepToken, usePolled } from './polling.ts';
import { SignaturesView } from './signatures.tsx';

const signaturePollMs = 30_000;

export const jobAddress = (id: number): string => `#/jobs/${id}`;

function currentRoute(): string {
  keepToken();
  return location.hash;
}

export function Page(): VNode {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    addEventListener('hashchange', () => {
      setRoute(currentRoute());
      scrollTo(0, 0);
    });
  }, []);
  const [, view, subject = ''] = /^#\/(\w+)(?:\/([\d-]+))?$/.exec(route) ?? [];
  if (view === 'jobs') return <JobPage key={subject} id={subject} />;
  if (view === 'signatures') return <SignaturesPage />;
  return <NightPage key={subject} date={subject} />;
}

interface FrameProps {
  tab?: 'night' | 'signatures';
  problem?: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

function Frame({ tab, problem, tools, children }: FrameProps): VNode {
  return (
    <>
      <header>
        <b class="brand">warpbeam</b>
        <nav>
          <a href="#/" aria-current={tab === 'night'}>
            Night
          </a>
          <a href="#/signatures" aria-current={tab === 'signatures'}>
            Signatures
          </a>
        </nav>
        {tools}
      </header>
      <main>
        {problem && <Warning text={problem} />}
        {children}
      </main>
    </>
  );
}

function NightPage({ date }: { date: string }): VNode {
  const { answer: night, problem } = usePolled<LiveNight>(date ? `night?date=${date}` : 'night');
  const tools = night && (
    <>
      <span class="muted">as of {formatClock(night.generatedAt, night.timezone)}</span>
      <select
        aria-label="Date"
        value={date}
        onChange={({ currentTarget }) =>
          (location.hash = currentTarget.value ? `#/dates/${currentTarget.value}` : '#/')
        }
      >
        <option value="">Latest night</option>
        {night.dates.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
    </>
  );
  return (
    <Frame tab="night" problem={problem} tools={tools}>
      {night && <NightView night={night} />}
    </Frame>
  );
}

function JobPage({ id }: { id: string }): VNode {
  const { answer, problem } = usePolled<JobDetail>(`jobs/${id}`);
  return <Frame problem={problem}>{answer && <JobView detail={answer} />}</Frame>;
}

function SignaturesPage(): VNode {
  const { answer, problem } = usePolled<CurveChart[]>('signatures', signaturePollMs);
  return (
    <Frame tab="signatures" problem={problem}>
      {answer && <SignaturesView curves={answer} />}
    </Frame>
  );
}
