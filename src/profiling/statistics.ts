export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: number[]): number | undefined {
  return values.length > 0 ? sum(values) / values.length : undefined;
}

/** Interpolated between neighbours. Unknown values are left out; undefined when none is known. */
export function quantile(values: (number | undefined)[], share: number): number | undefined {
  const sorted = Float64Array.from(values.filter((value) => value !== undefined)).sort();
  const rank = share * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)]];
  return below === undefined || above === undefined ? undefined : below + (above - below) * (rank % 1);
}

export const median = (values: (number | undefined)[]): number | undefined => quantile(values, 0.5);
export const least = (values: (number | undefined)[]): number | undefined => quantile(values, 0);
export const most = (values: (number | undefined)[]): number | undefined => quantile(values, 1);

export function secondsBetween(from: number | undefined, to: number | undefined): number | undefined {
  return from === undefined || to === undefined ? undefined : Math.max(0, to - from) / 1000;
}
