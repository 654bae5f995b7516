import type { UsageSample } from '../../store/rows.ts';
import type { PastNight, Span } from '../types.ts';

export interface TimeAxis {
  from: number;
  to: number;
  /** Without it, times are milliseconds from the start of a plan. */
  timezone?: string;
}

export interface GanttRow {
  id: number;
  label: string;
  spans: Span[];
  /** Drawn pale. */
  expectedSpans?: Span[];
  /** Drawn as a thin line under the bar. */
  comparison?: { from: number; to: number };
  after: number[];
  deadlineAt?: number;
  failed?: boolean;
  /** Lines for the tooltip, worded only when it opens. */
  details: () => string[];
}

export interface CurveChart {
  title: string;
  /** Plain lines: the fit, and why this count. */
  notes: string[];
  /** What the count is of: reducers or maps. */
  unit: string;
  samples: [tasks: number, seconds: number][];
  fitted: [tasks: number, seconds: number][];
  tradeOffPoints: number[];
  chosen?: number;
}

/** What to draw. It is described apart from the drawing, so that the views need no chart library. */
export type ChartSpec =
  | { kind: 'gantt'; axis: TimeAxis; rows: GanttRow[]; now?: number }
  | { kind: 'containers' | 'memory'; axis: TimeAxis; usage: UsageSample[] }
  | { kind: 'history'; history: PastNight[] }
  | { kind: 'curve'; curve: CurveChart };

export interface DrawnChart {
  update: (spec: ChartSpec) => void;
  dispose: () => void;
}

/** `onPick` gets the id of a job that is clicked. */
export type MountChart = (element: HTMLElement, onPick: (id: number) => void) => DrawnChart;
