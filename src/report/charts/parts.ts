import type { EChartsOption, XAXisComponentOption, YAXisComponentOption } from 'echarts';
import { formatClock, formatMoment } from '../format-time.ts';
import { formatDuration } from '../format.ts';
import type { TimeAxis } from './types.ts';

const colourNames = [
  ...['text', 'muted', 'line', 'panel', 'accent', 'succeeded'],
  ...['overhead', 'maps', 'reduces', 'other', 'failed'],
] as const;

export type Palette = Record<(typeof colourNames)[number], string>;

/** The style sheet owns the colours, light and dark. */
export function readPalette(element: HTMLElement): Palette {
  const style = getComputedStyle(element);
  return Object.fromEntries(colourNames.map((name) => [name, style.getPropertyValue(`--${name}`).trim()])) as Palette;
}

/** Shared by the charts that are stacked over one time axis. */
export function timeGrid(width: number): { left: number; right: number; top: number; bottom: number } {
  return { left: Math.min(190, Math.round(width / 4)), right: 36, top: 10, bottom: 26 };
}

/** Built as elements, since echarts would read a string as HTML. */
function tooltipLines([title = '', ...lines]: string[]): HTMLElement {
  const box = Object.assign(document.createElement('div'), { className: 'tip' });
  box.append(Object.assign(document.createElement('strong'), { textContent: title }));
  for (const line of lines) box.append(Object.assign(document.createElement('div'), { textContent: line }));
  return box;
}

export function tooltip(
  palette: Palette,
  trigger: 'item' | 'axis',
  linesAt: (dataIndex: number) => string[],
): EChartsOption['tooltip'] {
  return {
    trigger,
    appendTo: 'body',
    confine: trigger === 'axis',
    transitionDuration: 0,
    backgroundColor: palette.panel,
    borderColor: palette.line,
    textStyle: { color: palette.text, fontSize: 12 },
    formatter: (hit) => tooltipLines(linesAt([hit].flat()[0]?.dataIndex ?? 0)),
  };
}

const tickDuration = (seconds: number): string => formatDuration(seconds).replace(/ 00[ms]$/, '');

export function formatOnAxis(at: number, { timezone }: TimeAxis): string {
  return timezone ? formatClock(at, timezone) : tickDuration(at / 1000);
}

/** As fine as the length of the axis calls for. */
function tickLabel(at: number, axis: TimeAxis): string {
  const minutes = (axis.to - axis.from) / 60_000;
  if (!axis.timezone || minutes < 20) return formatOnAxis(at, axis);
  return formatMoment(at, axis.timezone).slice(minutes > 24 * 60 ? 5 : 11, -3);
}

export function timeAxis(axis: TimeAxis, palette: Palette): XAXisComponentOption {
  return {
    type: 'time',
    min: axis.from,
    max: axis.to,
    minInterval: 1000,
    splitNumber: 8,
    axisLine: { lineStyle: { color: palette.line } },
    axisTick: { show: false },
    splitLine: { show: true, lineStyle: { color: palette.line } },
    axisLabel: {
      color: palette.muted,
      hideOverlap: true,
      formatter: (at: number) => tickLabel(at, axis),
    },
  };
}

export function valueAxis(
  palette: Palette,
  format: (value: number) => string,
  interval?: number,
): YAXisComponentOption {
  return {
    type: 'value',
    min: 0,
    minInterval: 1,
    splitNumber: 3,
    interval,
    splitLine: { lineStyle: { color: palette.line } },
    axisLabel: { color: palette.muted, formatter: format },
  };
}

const roundSeconds = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400, 43_200];

/** Ticks at round minutes and hours, not at round thousands of seconds. */
export function durationAxis(palette: Palette, values: number[]): YAXisComponentOption {
  const most = values.reduce((a, b) => Math.max(a, b), 1);
  const interval = roundSeconds.find((step) => most / step <= 5);
  return { ...valueAxis(palette, tickDuration, interval), max: interval && Math.ceil(most / interval) * interval };
}
