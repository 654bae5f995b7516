/** The method's answer depends on the unit of time. Ten seconds gives the counts that its authors published. */
export const defaultUnitSeconds = 10;

const slopes = Array.from({ length: 40 }, (_, step) => 0.25 + step);
const targets = Array.from({ length: 50 }, (_, step) => 1 + step);
const plateauTargets = 8;

/** Nghiem and Figueira's best trade-off points for runtime = a/x + b, most efficient first. There may be none. */
export function tradeOffPoints(aSeconds: number, unitSeconds = defaultUnitSeconds): number[] {
  const a = aSeconds / unitSeconds;
  const acceleration = (slope: number): number => (2 * a) / slope ** 3;
  const change = (slope: number): number => acceleration(slope) - acceleration(slope + 1);
  const isPlateau = (slope: number): boolean =>
    targets.filter((target) => change(slope) >= target && target > change(slope + 1)).length >= plateauTargets;
  const counts = slopes.filter(isPlateau).map((slope) => Math.max(1, Math.round(Math.sqrt(a / slope))));
  return [...new Set(counts.reverse())];
}
