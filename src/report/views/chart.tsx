import type { VNode } from 'preact';
import { useContext, useEffect, useRef } from 'preact/hooks';
import { chartHeight, ganttFullRows } from '../charts/sizes.ts';
import type { ChartSpec, DrawnChart } from '../charts/types.ts';
import { SurroundingsContext } from './surroundings.ts';

/** Each entry is a class in the style sheet and what it stands for. */
export type Key = [swatch: string, meaning: string][];

interface Props {
  title: string;
  spec: ChartSpec;
  legend?: Key;
}

/** Shows nothing where scripts do not run. */
export function Chart({ title, spec, legend = [] }: Props): VNode | null {
  const { mountChart, jobAddress } = useContext(SurroundingsContext);
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<DrawnChart | undefined>(undefined);
  useEffect(() => {
    chart.current = mountChart?.(element.current!, (id) => jobAddress && location.assign(jobAddress(id)));
    return chart.current?.dispose;
  }, []);
  useEffect(() => chart.current?.update(spec), [spec]);
  if (!mountChart) return null;
  return (
    <figure>
      <figcaption>
        <b>{title}</b>
        {legend.map(([swatch, meaning]) => (
          <span key={meaning}>
            <i class={`swatch ${swatch}`} />
            {meaning}
          </span>
        ))}
      </figcaption>
      <div ref={element} role="img" aria-label={title} style={{ height: `${chartHeight(spec)}px` }} />
      {spec.kind === 'gantt' && spec.rows.length > ganttFullRows && (
        <p class="muted hint">Drag the ends of the slider on the right to zoom in on names and dependencies.</p>
      )}
    </figure>
  );
}

export const phaseKey: Key = [
  ['overhead', 'start and wait'],
  ['maps', 'maps'],
  ['reduces', 'reduces'],
];
