import type {
  CustomSeriesOption,
  CustomSeriesRenderItem,
  CustomSeriesRenderItemReturn,
  EChartsOption,
  MarkLineComponentOption,
} from 'echarts';
import type { Span } from '../types.ts';
import { renderNames } from './gantt-names.ts';
import { type Palette, timeAxis, timeGrid, tooltip } from './parts.ts';
import { ganttFullRows } from './sizes.ts';
import type { ChartSpec, GanttRow } from './types.ts';

type Gantt = Extract<ChartSpec, { kind: 'gantt' }>;
type Shape = Extract<NonNullable<CustomSeriesRenderItemReturn>, { type: 'group' }>['children'][number];

/** Where times and rows fall on the canvas. */
interface Scale {
  x: (at: number) => number;
  y: (row: number) => number;
  rowHeight: number;
}

/** Below this, arrows between rows would only hide the bars. */
const roomyRowPixels = 9;

export function ganttOption(spec: Gantt, palette: Palette, width: number): EChartsOption {
  const { axis, rows, now } = spec;
  const grid = timeGrid(width);
  const data = rows.map((row, index) => ({ id: String(row.id), value: [axis.from, index] }));
  const eachRow: CustomSeriesOption = { type: 'custom', progressive: 0, encode: { x: 0, y: 1 }, data };
  const nowLine: MarkLineComponentOption = {
    silent: true,
    symbol: 'none',
    label: { show: false },
    lineStyle: { color: palette.accent, type: 'solid' },
    data: now ? [{ xAxis: now }] : [],
  };
  return {
    grid,
    tooltip: tooltip(palette, 'item', (index) => [rows[index]?.label ?? '', ...(rows[index]?.details() ?? [])]),
    xAxis: timeAxis(axis, palette),
    yAxis: { type: 'category', show: false, inverse: true, data: rows.map((row) => String(row.id)) },
    dataZoom: rows.length > ganttFullRows ? [rowSlider(palette)] : [],
    series: [
      { ...eachRow, id: 'jobs', renderItem: renderBars(spec, palette), clip: true, markLine: nowLine },
      { ...eachRow, id: 'names', renderItem: renderNames(rows, grid.left, palette) },
    ],
  };
}

function renderBars(spec: Gantt, palette: Palette): CustomSeriesRenderItem {
  const { axis, rows } = spec;
  const rowOfId = new Map(rows.map((row, index) => [row.id, index]));
  return ({ dataIndex }, api) => {
    const scale: Scale = {
      x: (at) => api.coord([at, dataIndex])[0] ?? 0,
      y: (row) => api.coord([axis.from, row])[1] ?? 0,
      rowHeight: [api.size?.([0, 1]) ?? []].flat()[1] ?? 0,
    };
    const earlier = rows[dataIndex]?.after.flatMap((id) => rowOfId.get(id) ?? []) ?? [];
    const children = [...barShapes(spec, dataIndex, scale, palette)];
    if (scale.rowHeight >= roomyRowPixels)
      children.push(...earlier.map((row) => arrow(rows, row, dataIndex, scale, palette)));
    return { type: 'group', children, emphasisDisabled: true };
  };
}

function* barShapes({ rows, axis }: Gantt, index: number, scale: Scale, palette: Palette): Generator<Shape> {
  const { spans, expectedSpans = [], comparison, deadlineAt, failed } = rows[index]!;
  const { rowHeight } = scale;
  const roomy = rowHeight >= roomyRowPixels;
  const height = roomy ? rowHeight * 0.54 : Math.max(rowHeight * 0.8, 1);
  const top = scale.y(index) - height / 2 - (roomy && comparison ? 2 : 0);
  const box = (during: Omit<Span, 'kind'>, y: number, tall: number, fill: string, opacity = 1): Shape => {
    const x = scale.x(during.from);
    const shape = { x, y, width: Math.max(scale.x(during.to) - x, 1.5), height: tall };
    return { type: 'rect', shape, style: { fill, opacity } };
  };
  // The whole row answers the pointer, however short its bar, and shows a failure, however thin.
  const tint = failed ? (roomy ? 0.08 : 0.4) : 0;
  yield box(axis, scale.y(index) - rowHeight / 2, Math.max(rowHeight, 2), palette.failed, tint);
  if (comparison && roomy) yield box(comparison, top + height + 2, 2, palette.muted);
  if (comparison && !roomy) yield box({ from: comparison.to, to: comparison.to }, top, height, palette.muted);
  for (const span of expectedSpans) yield box(span, top, height, palette[span.kind], 0.4);
  for (const span of spans) yield box(span, top, height, palette[span.kind]);
  if (deadlineAt !== undefined && deadlineAt <= axis.to) {
    const [x, y, size] = [scale.x(deadlineAt), scale.y(index), roomy ? 5 : 3];
    const points = [
      [x, y - size],
      [x + size, y],
      [x, y + size],
      [x - size, y],
    ];
    yield { type: 'polygon', shape: { points }, style: { fill: palette.text }, z2: 2 };
  }
}

/** From the end of a job to the start of one that comes after it. */
function arrow(rows: GanttRow[], from: number, to: number, scale: Scale, palette: Palette): Shape {
  const spansOf = (index: number): Span[] => [...rows[index]!.spans, ...(rows[index]!.expectedSpans ?? [])];
  const [before, after] = [spansOf(from), spansOf(to)];
  if (before.length === 0 || after.length === 0) return { type: 'polyline', shape: { points: [] } };
  const x = scale.x(Math.max(...before.map((span) => span.to)));
  const [tip, y] = [scale.x(Math.min(...after.map((span) => span.from))), scale.y(to)];
  const turn = Math.min(x, tip - 7);
  const points = [
    [turn, scale.y(from)],
    [turn, y],
    [tip, y],
    [tip - 4, y - 3],
    [tip, y],
    [tip - 4, y + 3],
  ];
  const style = { stroke: palette.muted, fill: 'none', lineWidth: 1, opacity: 0.7 };
  return { type: 'polyline', shape: { points }, style, silent: true };
}

function rowSlider(palette: Palette): Extract<EChartsOption['dataZoom'], unknown[]>[number] {
  return {
    id: 'rows',
    type: 'slider',
    yAxisIndex: 0,
    right: 8,
    width: 14,
    minValueSpan: 15,
    showDetail: false,
    showDataShadow: false,
    brushSelect: false,
    borderColor: palette.line,
    fillerColor: palette.line,
    handleStyle: { color: palette.accent, borderColor: palette.accent },
  };
}
