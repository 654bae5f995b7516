import type { VNode } from 'preact';
import type { CurveChart } from '../charts/types.ts';
import { Chart, type Key } from './chart.tsx';
import { Section } from './parts.tsx';

const legend: Key = [
  ['sample', 'measured'],
  ['fitted', 'fit'],
  ['trade-off', 'trade-off point'],
];

export function CurveView({ curve }: { curve: CurveChart }): VNode {
  return (
    <Section title={curve.title}>
      <Chart title={`Runtime by ${curve.unit}`} legend={legend} spec={{ kind: 'curve', curve }} />
      {curve.notes.map((note, index) => (
        <p class={index > 0 ? 'muted' : undefined}>{note}</p>
      ))}
    </Section>
  );
}
