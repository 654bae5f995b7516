/** The method's answer depends on the unit of time. Ten seconds gives the counts that its authors published. */
export const defaultUnitSeconds = 10;

const slopes = Array.from({ length: 40 }, (_, step) => 0.25 + step);
/** The targets are the whole numbers from 1 to this. */
const highestTarget = 50;
const plateauTargets = 8;

/** Nghiem and Figueira's best trade-off points for runtime = a/x + b, most efficient first. There may be none. */
export function tradeOffPoints(aSeconds: number, unitSeconds = defaultUnitSeconds): number[] {
  const a = aSeconds / unitSeconds;
  const acceleration = (slope: number): number => (2 * a) / slope ** 3;
  const change = (slope: number): number => acceleration(slope) - acceleration(slope + 1);
  const targetsReached = (slope: number): number => Math.min(Math.floor(change(slope)), highestTarget);
  const isPlateau = (slope: number): boolean => targetsReached(slope) - targetsReached(slope + 1) >= plateauTargets;
  const counts = slopes.filter(isPlateau).map((slope) => Math.max(1, Math.round(Math.sqrt(a / slope))));
  return [...new Set(counts.reverse())];
}
