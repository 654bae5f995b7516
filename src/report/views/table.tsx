import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useFirst } from './parts.tsx';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** Makes it a column of figures, which a click sorts from the largest down. */
  figure?: (row: Row) => number | undefined;
}

export function figureColumn<Row>(
  title: string,
  figure: (row: Row) => number | undefined,
  format: (value: number) => string = String,
): Column<Row> {
  const cell = (row: Row): string | undefined => {
    const value = figure(row);
    return value === undefined ? undefined : format(value);
  };
  return { title, figure, cell };
}

/** A column with nothing in it is left out. */
export function Table<Row>({ rows, columns }: { rows: Row[]; columns: Column<Row>[] }): VNode {
  const [sortedBy, sortBy] = useState<string | undefined>(undefined);
  const figure = columns.find(({ title }) => title === sortedBy)?.figure;
  const rank = (row: Row): number => figure?.(row) ?? -Number.MAX_VALUE;
  const [shown, more] = useFirst(figure ? [...rows].sort((a, b) => rank(b) - rank(a)) : rows, 25);
  const used = columns.filter(({ cell }) => rows.some((row) => cell(row) !== undefined));
  return (
    <div class="scrolls">
      <table>
        <thead>
          <tr>
            {used.map(({ title, figure }) => (
              <th
                key={title}
                class={figure && 'figure'}
                aria-sort={title === sortedBy ? 'descending' : undefined}
                onClick={() => sortBy(figure && title !== sortedBy ? title : undefined)}
              >
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((row) => (
            <tr>
              {used.map(({ title, cell, figure }) => (
                <td key={title} class={figure && 'figure'}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </div>
  );
}
