import type { EChartsOption } from 'echarts';
import { formatDuration, plural } from '../format.ts';
import type { PastNight } from '../types.ts';
import { durationAxis, type Palette, tooltip } from './parts.ts';

export function historyOption(history: PastNight[], palette: Palette): EChartsOption {
  const describe = (index: number): string[] => {
    const { date, state, seconds, predictedSeconds, reduces } = history[index]!;
    const predicted = predictedSeconds === undefined ? [] : [`predicted ${formatDuration(predictedSeconds)}`];
    return [
      date,
      `${state} after ${formatDuration(seconds)}`,
      ...predicted,
      ...(reduces === undefined ? [] : [plural(reduces, 'reducer')]),
    ];
  };
  const colours: Record<string, string> = {
    succeeded: palette.succeeded,
    failed: palette.failed,
    lost: palette.failed,
  };
  return {
    grid: { left: 64, right: 16, top: 10, bottom: 26 },
    tooltip: tooltip(palette, 'axis', describe),
    xAxis: {
      type: 'category',
      data: history.map(({ date }) => date.slice(5)),
      axisLine: { lineStyle: { color: palette.line } },
      axisLabel: { color: palette.muted },
    },
    yAxis: durationAxis(
      palette,
      history.flatMap(({ seconds, predictedSeconds = 0 }) => [seconds, predictedSeconds]),
    ),
    series: [
      {
        id: 'took',
        type: 'bar',
        barMaxWidth: 28,
        data: history.map(({ jobId, state, seconds }) => ({
          id: String(jobId),
          value: seconds,
          itemStyle: { color: colours[state] ?? palette.overhead, opacity: 0.6 },
        })),
      },
      {
        id: 'predicted',
        type: 'scatter',
        symbol: 'rect',
        symbolSize: [22, 2],
        color: palette.text,
        silent: true,
        data: history.map(({ predictedSeconds }) => predictedSeconds ?? '-'),
      },
    ],
  };
}
