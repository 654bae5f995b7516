import type { EChartsOption } from 'echarts';
import { formatDuration } from '../format.ts';
import { durationAxis, type Palette, tooltip } from './parts.ts';
import type { CurveChart } from './types.ts';

export function curveOption(
  { unit, samples, fitted, tradeOffPoints, chosen }: CurveChart,
  palette: Palette,
): EChartsOption {
  const describe = (index: number): string[] => {
    const [tasks, seconds] = samples[index]!;
    return [`${tasks} ${unit}`, `measured ${formatDuration(seconds)}`];
  };
  const tradeOffLines = tradeOffPoints
    .filter((tasks) => tasks !== chosen)
    .map((tasks) => ({ xAxis: tasks, label: { show: false }, lineStyle: { color: palette.muted } }));
  const chosenLine = {
    xAxis: chosen,
    label: { formatter: `chosen: ${chosen}`, color: palette.text },
    lineStyle: { color: palette.succeeded, type: 'solid', width: 2 },
  } as const;
  return {
    grid: { left: 64, right: 36, top: 26, bottom: 44 },
    tooltip: tooltip(palette, 'item', describe),
    xAxis: {
      type: 'value',
      name: unit,
      nameLocation: 'middle',
      nameGap: 26,
      nameTextStyle: { color: palette.muted },
      minInterval: 1,
      max: ({ max }) => Math.ceil(Math.max(max, chosen ?? 0) * 1.04),
      splitLine: { show: false },
      axisLine: { lineStyle: { color: palette.line } },
      axisLabel: { color: palette.muted, showMaxLabel: false },
    },
    yAxis: durationAxis(
      palette,
      samples.map(([, seconds]) => seconds * 1.05),
    ),
    series: [
      {
        id: 'samples',
        type: 'scatter',
        color: palette.reduces,
        z: 3,
        symbolSize: 9,
        data: samples,
        markLine: { silent: true, symbol: 'none', data: chosen ? [...tradeOffLines, chosenLine] : tradeOffLines },
      },
      { id: 'fitted', type: 'line', color: palette.maps, symbol: 'none', silent: true, data: fitted },
    ],
  };
}
