import type { VNode } from 'preact';
import type { CostedCount } from '../../tuning/fit-report.ts';
import type { CurveChart } from '../charts/types.ts';
import { formatDuration } from '../format.ts';
import { CurveView } from './curve.tsx';
import { Section } from './parts.tsx';
import { type Column, figureColumn, Table } from './table.tsx';

const sampleColumns: Column<CurveChart['samples'][number]>[] = [
  figureColumn('Tasks', ([tasks]) => tasks),
  figureColumn('Runtime', ([, seconds]) => seconds, formatDuration),
];

const methodColumns: Column<CostedCount>[] = [
  { title: 'Method', cell: (count) => count.method },
  figureColumn('Tasks', (count) => count.tasks),
  figureColumn('Runtime', (count) => count.seconds, formatDuration),
  { title: 'From', cell: ({ runtime }) => ({ measured: 'a sample', between: 'the fit', beyond: 'a guess' })[runtime] },
  figureColumn(
    'Est. kWh',
    (count) => count.kwh,
    (kwh) => kwh.toFixed(3),
  ),
];

export function FitView({ curve, comparison }: { curve: CurveChart; comparison: CostedCount[] }): VNode {
  return (
    <>
      <CurveView curve={curve} />
      <div class="cards wide">
        <Section title="Ways to choose">
          <Table rows={comparison} columns={methodColumns} />
        </Section>
        <Section title="Samples">
          <div class="narrow">
            <Table rows={curve.samples} columns={sampleColumns} />
          </div>
        </Section>
      </div>
    </>
  );
}
