export type DecimalMark = '.' | ',';

function spelling(decimal: string, thousands: string): RegExp {
  const whole = `(\\d*|[1-9]\\d{0,2}([${thousands} '’]\\d{3})+)`;
  return new RegExp(`^[-+]?(?=[${decimal}]?\\d)${whole}([${decimal}]\\d*)?(e[-+]?\\d+)?$`, 'i');
}

const spellings = { '.': spelling('.', ','), ',': spelling(',', '.') };

/** The value of a cell for a reader whose decimal mark is `mark`, if it is a number to them. */
export function numberWith(mark: DecimalMark, cell: string): number | undefined {
  const text = cell.normalize('NFKC');
  if (!spellings[mark].test(text)) return undefined;
  const value = Number(text.replace(mark === '.' ? /[, '’]/g : /[. '’]/g, '').replace(',', '.'));
  return Number.isFinite(value) ? value : undefined;
}

/** The decimal mark that these cells prove, as 12,5 does and 1,234 does not. Undefined if they prove none, or both. */
export function provenMark(cells: string[]): DecimalMark | undefined {
  const marked = cells.filter((cell) => /[.,]/.test(cell));
  const proves = (mark: DecimalMark, other: DecimalMark): boolean =>
    marked.some((cell) => numberWith(other, cell) === undefined && numberWith(mark, cell) !== undefined);
  const point = proves('.', ',');
  if (point === proves(',', '.')) return undefined;
  return point ? '.' : ',';
}
