import type { EChartsOption } from 'echarts';
import { BarChart, CustomChart, LineChart, ScatterChart } from 'echarts/charts';
import { DataZoomSliderComponent, GridComponent, MarkLineComponent, TooltipComponent } from 'echarts/components';
import { init, use } from 'echarts/core';
import { CanvasRenderer } from 'echarts/renderers';
import { curveOption } from './curve.ts';
import { ganttOption } from './gantt.ts';
import { historyOption } from './history.ts';
import { readPalette } from './parts.ts';
import type { ChartSpec, MountChart } from './types.ts';
import { usageOption } from './usage.ts';

// Only the browser's bundle imports this file: it alone brings in echarts.
use([BarChart, CustomChart, LineChart, ScatterChart]);
use([DataZoomSliderComponent, GridComponent, MarkLineComponent, TooltipComponent, CanvasRenderer]);

function optionFor(spec: ChartSpec, element: HTMLElement): EChartsOption {
  const palette = readPalette(element);
  if (spec.kind === 'history') return historyOption(spec.history, palette);
  if (spec.kind === 'curve') return curveOption(spec.curve, palette);
  // Times from the start of a plan would otherwise get ticks at the round hours of the reader's zone.
  const useUTC = spec.axis.timezone === undefined;
  if (spec.kind === 'gantt') return { useUTC, ...ganttOption(spec, palette, element.clientWidth) };
  return { useUTC, ...usageOption(spec, palette, element.clientWidth) };
}

export const mountChart: MountChart = (element, onPick) => {
  const chart = init(element);
  const textStyle = { fontFamily: getComputedStyle(element).fontFamily };
  let shown: ChartSpec | undefined;
  // Merging by id keeps the reader's zoom while the data moves on.
  const draw = (): void => {
    if (!shown) return;
    const option = { animation: false, textStyle, ...optionFor(shown, element) };
    chart.setOption(option, { replaceMerge: ['series', 'dataZoom'] });
  };
  const resizes = new ResizeObserver(() => {
    if (chart.getWidth() === element.clientWidth && chart.getHeight() === element.clientHeight) return;
    chart.resize();
    draw();
  });
  resizes.observe(element);
  const darkMode = matchMedia('(prefers-color-scheme: dark)');
  darkMode.addEventListener('change', draw);
  chart.on('click', ({ data }) => {
    const id = (data as { id?: string } | undefined)?.id;
    if (id) onPick(Number(id));
  });
  return {
    update(spec) {
      shown = spec;
      draw();
    },
    dispose() {
      resizes.disconnect();
      darkMode.removeEventListener('change', draw);
      chart.dispose();
    },
  };
};
