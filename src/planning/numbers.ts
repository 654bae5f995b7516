/** Zero for no values. */
export function largest(values: number[]): number {
  return values.reduce((most, value) => Math.max(most, value), 0);
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

/** Below zero when `a` is the smaller; zero when only rounding could tell them apart. */
export function compareLoosely(a: number, b: number): number {
  return Math.abs(a - b) <= 1e-11 * Math.abs(a + b) ? 0 : a - b;
}
