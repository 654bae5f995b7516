import { IANAZone } from 'luxon';

export const dayMs = 86_400_000;

/** What the zone's clocks are ahead of UTC at an instant. */
export function offsetMs(timezone: string, instant: number): number {
  return IANAZone.create(timezone).offset(Math.floor(instant / 1000) * 1000) * 60_000;
}

/**
 * The first instant at which the zone's clocks show this time or a later one: the first of a repeated time, and the
 * jump itself for a skipped one. `wall` is the reading taken as if it were UTC.
 */
export function instantOf(wall: number, timezone: string): number {
  const byOldOffset = wall - offsetMs(timezone, wall - dayMs);
  const byNewOffset = wall - offsetMs(timezone, wall + dayMs);
  const isReached = (instant: number): boolean => instant + offsetMs(timezone, instant) >= wall;
  let [early, late] = [Math.min(byOldOffset, byNewOffset), Math.max(byOldOffset, byNewOffset)];
  if (early === late || isReached(early)) return early;
  while (late - early > 1) {
    const middle = Math.floor((early + late) / 2);
    if (isReached(middle)) late = middle;
    else early = middle;
  }
  return late;
}
