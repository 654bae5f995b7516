import type { ChartSpec, GanttRow, TimeAxis } from './types.ts';

/** With more jobs than this, the Gantt chart squeezes its rows and offers a slider to zoom in. */
export const ganttFullRows = 26;

export function chartHeight(spec: ChartSpec): number {
  if (spec.kind === 'gantt') return Math.min(spec.rows.length, ganttFullRows) * 24 + 36;
  return { containers: 120, memory: 120, history: 280, curve: 280 }[spec.kind];
}

/** Undefined when no row has anything to draw. */
export function axisAround(rows: GanttRow[], timezone?: string): TimeAxis | undefined {
  const stretches = rows.flatMap(({ spans, expectedSpans = [], comparison = [] }) =>
    [spans, expectedSpans, comparison].flat(),
  );
  if (stretches.length === 0) return undefined;
  const from = stretches.reduce((first, stretch) => Math.min(first, stretch.from), Infinity);
  const to = stretches.reduce((last, stretch) => Math.max(last, stretch.to), from + 1000);
  return { from, to: to + (to - from) / 100, timezone };
}
