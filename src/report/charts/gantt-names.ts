import type { CustomSeriesRenderItem } from 'echarts';
import type { Palette } from './parts.ts';
import type { GanttRow } from './types.ts';

const linePixels = 12;
const letterPixels = 6.6;

/** Names that differ often differ only at the end. */
function shortened(name: string, letters: number): string {
  const tail = Math.floor(letters / 3);
  return name.length <= letters ? name : `${name.slice(0, letters - tail - 1)}…${name.slice(-tail)}`;
}

/** Where rows are too thin for all names, only failures are named: any other name would seem to be its neighbour's. */
export function renderNames(rows: GanttRow[], left: number, palette: Palette): CustomSeriesRenderItem {
  return ({ dataIndex }, api) => {
    const { label, failed } = rows[dataIndex]!;
    const rowsToALine = Math.ceil(linePixels / ([api.size?.([0, 1]) ?? []].flat()[1] || 1));
    const crowded = (): boolean =>
      rows.slice(Math.max(0, dataIndex - rowsToALine + 1), dataIndex).some((row) => row.failed);
    if (rowsToALine > 1 && (!failed || crowded())) return undefined;
    return {
      type: 'text',
      x: left - 8,
      y: api.coord([0, dataIndex])[1],
      emphasisDisabled: true,
      style: {
        text: shortened(label, Math.floor((left - 10) / letterPixels)),
        font: api.font({ fontSize: 12 }),
        fill: failed ? palette.failed : palette.text,
        align: 'right',
        verticalAlign: 'middle',
      },
    };
  };
}
