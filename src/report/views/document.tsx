import type { VNode } from 'preact';
import type { CurveChart } from '../charts/types.ts';
import { formatDuration } from '../format.ts';
import type { Night } from '../types.ts';
import { CurveView } from './curve.tsx';
import { NightView } from './night.tsx';
import { Section } from './parts.tsx';
import { figureColumn, Table } from './table.tsx';

/** What one HTML file shows. */
export type Document = { title: string } & ({ kind: 'report'; night: Night } | { kind: 'fit'; curves: CurveChart[] });

export function DocumentView({ document }: { document: Document }): VNode {
  return (
    <>
      <header>
        <b class="brand">warpbeam</b> <span class="muted">{document.title}</span>
      </header>
      <main>
        {document.kind === 'report' && <NightView night={document.night} />}
        {document.kind === 'fit' && document.curves.map((curve) => <FitView curve={curve} />)}
      </main>
    </>
  );
}

function FitView({ curve }: { curve: CurveChart }): VNode {
  const columns = [
    figureColumn<[number, number]>(`Number of ${curve.unit}`, ([tasks]) => tasks),
    figureColumn<[number, number]>('Runtime', ([, seconds]) => seconds, formatDuration),
  ];
  return (
    <>
      <CurveView curve={curve} />
      <Section title="Samples">
        <div class="narrow">
          <Table rows={curve.samples} columns={columns} />
        </div>
      </Section>
    </>
  );
}
