import type { VNode } from 'preact';
import type { CostedCount } from '../../tuning/fit-report.ts';
import type { CurveChart } from '../charts/types.ts';
import type { Night } from '../types.ts';
import { type Estimate, EstimateView } from './estimate.tsx';
import { FitView } from './fit.tsx';
import { NightView } from './night.tsx';

/** What one HTML file shows. */
export type Document = { title: string } & (
  | { kind: 'report'; night: Night }
  | { kind: 'estimate'; estimate: Estimate }
  | { kind: 'fit'; curve: CurveChart; comparison: CostedCount[] }
);

export function DocumentView({ document }: { document: Document }): VNode {
  return (
    <>
      <header>
        <b class="brand">warpbeam</b> <span class="muted">{document.title}</span>
      </header>
      <main>
        {document.kind === 'report' && <NightView night={document.night} />}
        {document.kind === 'estimate' && <EstimateView estimate={document.estimate} />}
        {document.kind === 'fit' && <FitView curve={document.curve} comparison={document.comparison} />}
      </main>
    </>
  );
}
