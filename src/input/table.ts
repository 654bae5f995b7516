import { CsvError, parse } from 'csv-parse/sync';
import { InputError, type Place } from '../errors.ts';
import { type DecimalMark, numberWith, provenMark } from './table-numbers.ts';
import { readText } from './text.ts';

/** A `count` is a whole number. Neither it nor a `number` may be below `min`, which is 0 unless given. */
export interface Column {
  type: 'text' | 'number' | 'count';
  /** The column may be missing, and its cells empty. */
  optional?: boolean;
  /** Other headers for it. Case, spaces and punctuation never matter. */
  aliases?: readonly string[];
  min?: number;
  max?: number;
}

type Columns = Record<string, Column>;
type Value<C extends Column> =
  (C['type'] extends 'text' ? string : number) | (C['optional'] extends true ? undefined : never);
export type Row<C extends Columns> = { -readonly [Name in keyof C]: Value<C[Name]> } & { line: number };

interface Line {
  cells: string[];
  line: number;
}

interface Field extends Column {
  name: string;
  /** -1 for an optional column that is missing. */
  index: number;
}

interface Layout {
  delimiter: string;
  header: Line;
  fields: Field[];
}

const headerWithinRows = 50;
/** Units that change no value. Any other, such as ms, must not pass unseen. */
const plainUnit = /^[([]?(-*|#|n|count|s|secs?|seconds|bytes)[)\]]?$/i;

/** The rows of a CSV file as people and spreadsheets save it. There is at least one. */
export function readTable<const C extends Columns>(file: string, columns: C): Row<C>[] {
  const text = readText(file);
  const { delimiter, header, fields } = findHeader(file, text, columns);
  const numeric = fields.filter((field) => field.type !== 'text');
  const numbersOf = ({ cells }: Line): string[] => numeric.map((field) => cells[field.index] ?? '');
  const lines = split(file, text, delimiter).filter((row) => row.line > header.line && !isRemark(row));
  const units = lines[0] ? numbersOf(lines[0]) : [];
  const isUnit = (cell: string, index: number): boolean =>
    plainUnit.test(cell) || numeric[index]?.name.endsWith(`_${headerKey(cell)}`) === true;
  if (units.some(Boolean) && units.every(isUnit)) lines.shift();
  if (lines.length === 0) throw new InputError('there are no rows under the header', { file, line: header.line });

  const proven = provenMark(lines.flatMap(numbersOf));
  return lines.map(({ cells, line }) => {
    const place = { file, line };
    if (delimiter === ',') refuseSplitCell(cells, header.cells, place);
    const row: Record<string, unknown> = { line };
    for (const field of fields) {
      const cell = cells[field.index] ?? '';
      if (cell === '' && !field.optional) throw new InputError(`${field.name} is empty; fill it in`, place);
      if (cell === '') continue;
      // Between commas, 1.234 is a decimal: spreadsheets that group with points separate with semicolons.
      const mark = proven ?? (delimiter === ',' && cell.includes('.') ? '.' : undefined);
      row[field.name] = field.type === 'text' ? cell : readNumber(cell, field, mark, place);
    }
    return row as Row<C>;
  });
}

function split(file: string, text: string, delimiter: string, rows?: number): Line[] {
  const lines: Line[] = [];
  try {
    parse(text, {
      delimiter,
      to: rows,
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      on_record: (cells, info) => void lines.push({ cells: cells.map((cell) => cell.trim()), line: info.lines }),
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // While the header is sought, the delimiter may be the wrong one.
    if (rows) return lines;
    const place = { file, line: (lines.at(-1)?.line ?? 0) + 1 };
    throw new InputError('a quoted cell does not end where it should; close the quote, and double any inside', place);
  }
  return lines;
}

function findHeader(file: string, text: string, columns: Columns): Layout {
  const declared = /^"?sep=([^\n"])/i.exec(text)?.[1];
  const missingFrom = ({ fields }: Layout): Field[] => fields.filter((field) => field.index < 0 && !field.optional);
  const [layout] = (declared ? [declared] : [',', ';', '\t'])
    .flatMap((delimiter) =>
      split(file, text, delimiter, headerWithinRows).map((header) => {
        return { delimiter, header, fields: matchColumns(header.cells, columns) };
      }),
    )
    .sort((a, b) => missingFrom(a).length - missingFrom(b).length);
  const required = Object.keys(columns).filter((name) => !columns[name]?.optional);
  if (!layout || missingFrom(layout).length === required.length) {
    const cause = text.trim() ? 'no header row was found' : 'the file is empty';
    throw new InputError(`${cause}; it must be CSV that starts with the line ${required.join(',')}`, { file });
  }
  const place = { file, line: layout.header.line };
  const missing = missingFrom(layout).map((field) => field.name);
  if (missing.length > 0) {
    throw new InputError(`the header has no column ${missing.join(' or ')}; it needs ${required.join(', ')}`, place);
  }
  const keys = layout.header.cells.map(headerKey);
  const twice = layout.fields.find(({ index }) => index >= 0 && keys.includes(keys[index] ?? '', index + 1));
  if (twice) throw new InputError(`the header has the column ${twice.name} twice; remove or rename one`, place);
  return layout;
}

function matchColumns(header: string[], columns: Columns): Field[] {
  const keys = header.map(headerKey);
  return Object.entries(columns).map(([name, column]) => {
    const indexes = [name, ...(column.aliases ?? [])].map((spelling) => keys.indexOf(headerKey(spelling)));
    return { ...column, name, index: indexes.find((index) => index >= 0) ?? -1 };
  });
}

function headerKey(header: string): string {
  return header
    .normalize('NFKC')
    .replace(/[([]\w{1,10}[)\]]$/, (unit) => (plainUnit.test(unit) ? '' : unit))
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** An empty row, a comment, or the fence around a pasted table. */
function isRemark({ cells: [first = '', ...rest] }: Line): boolean {
  return rest.every((cell) => cell === '') && /^($|# |```)/.test(first);
}

function refuseSplitCell(cells: string[], header: string[], place: Place): void {
  const named = header.findLastIndex(Boolean) + 1;
  if (cells.slice(header.length).some(Boolean) || /^\d/.test(cells[named] ?? '')) {
    throw new InputError('this row has more cells than the header; put quotes around a value that has a comma', place);
  }
}

function readNumber(cell: string, field: Field, mark: DecimalMark | undefined, place: Place): number {
  const refuse = (cause: string): InputError =>
    new InputError(`${field.name} is "${cell.slice(0, 40)}", ${cause}`, place);
  const marks: DecimalMark[] = mark ? [mark] : ['.', ','];
  const readings = [...new Set(marks.map((each) => numberWith(each, cell)))].filter((each) => each !== undefined);
  if (readings.length === 0) throw refuse('which is not a number; write digits only, with no unit');
  const [value, other] = field.type === 'count' ? readings.filter(Number.isInteger) : readings;
  if (value === undefined) throw refuse('but must be a whole number');
  if (other !== undefined) {
    const [small, large] = [Math.min(value, other), Math.max(value, other)];
    throw refuse(`which could mean ${small} or ${large}; write ${small.toFixed(4)} or ${large}`);
  }
  const { min = 0, max = Number.MAX_SAFE_INTEGER } = field;
  if (value < min) throw refuse(`but must be at least ${min}`);
  if (value > max) throw refuse(`but must be at most ${max}`);
  return value;
}
