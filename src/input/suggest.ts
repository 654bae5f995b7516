/** `MK_TCT_JR`, `mk-tct-jr` and `mkTctJr` are all one spelling. */
export function looseSpelling(word: string): string {
  return word.toLowerCase().replace(/[\s_-]+/g, '');
}

/** The start of a user's value, fit for a message. */
export function quoted(value: string): string {
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
}

/** `did you mean "x"?` if one of the known words is close to the typed one. */
export function didYouMean(typed: string, known: Iterable<string>): string | undefined {
  const word = looseSpelling(typed).slice(0, 100);
  let fewestEdits = word.length < 5 ? 2 : 3;
  let closest: string | undefined;
  for (const candidate of known) {
    const other = looseSpelling(candidate);
    const edits = Math.abs(other.length - word.length) < fewestEdits ? editDistance(word, other) : Infinity;
    if (edits < fewestEdits) [fewestEdits, closest] = [edits, candidate];
  }
  return closest === undefined ? undefined : `did you mean ${quoted(closest)}?`;
}

/** Swapping two neighbours counts as one edit. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, column) => column)];
  const at = (row: number, column: number): number => rows[row]?.[column] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swap));
    }
  }
  return at(a.length, b.length);
}
