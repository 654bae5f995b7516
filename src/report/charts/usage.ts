import type { EChartsOption, LineSeriesOption } from 'echarts';
import type { UsageSample } from '../../store/rows.ts';
import { formatBytes, plural } from '../format.ts';
import { formatOnAxis, type Palette, timeAxis, timeGrid, tooltip, valueAxis } from './parts.ts';
import type { ChartSpec } from './types.ts';

type Usage = Extract<ChartSpec, { usage: UsageSample[] }>;

const formatMb = (mb: number): string => formatBytes(mb * 1024 ** 2);

export function usageOption({ kind, axis, usage }: Usage, palette: Palette, width: number): EChartsOption {
  const line = (id: string, color: string, value: (sample: UsageSample) => number): LineSeriesOption => ({
    id,
    type: 'line',
    step: 'end',
    symbol: 'none',
    color,
    lineStyle: { width: 1.5 },
    emphasis: { disabled: true },
    data: usage.map((sample) => [sample.at, value(sample)]),
  });
  const area = { areaStyle: { opacity: 0.25 }, stack: 'used' };
  const describe = (index: number): string[] => {
    const { at, containers, ourMb, othersMb, capacityMb } = usage[index]!;
    const ours = `ours: ${plural(containers, 'container')}, ${formatMb(ourMb)}`;
    return [formatOnAxis(at, axis), ours, `others: ${formatMb(othersMb)}`, `capacity: ${formatMb(capacityMb)}`];
  };
  const share = (mb: number, { capacityMb }: UsageSample): number => (capacityMb ? (100 * mb) / capacityMb : 0);
  return {
    grid: timeGrid(width),
    tooltip: tooltip(palette, 'axis', describe),
    xAxis: timeAxis(axis, palette),
    yAxis:
      kind === 'containers'
        ? valueAxis(palette, String)
        : { ...valueAxis(palette, (value) => `${value}%`, 50), max: ({ max }) => Math.max(100, Math.ceil(max)) },
    series:
      kind === 'containers'
        ? [{ ...line('containers', palette.accent, (sample) => sample.containers), ...area }]
        : [
            { ...line('ours', palette.accent, (sample) => share(sample.ourMb, sample)), ...area },
            { ...line('others', palette.overhead, (sample) => share(sample.othersMb, sample)), ...area },
          ],
  };
}
