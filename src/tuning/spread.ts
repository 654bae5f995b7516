/** Up to `size` whole counts from `least` to `most` in equal ratios, since a runtime curve bends at its low end. */
export function spreadOfCounts(least: number, most: number, size: number): number[] {
  const counts = Array.from({ length: size }, (_, step) => Math.round(least * (most / least) ** (step / (size - 1))));
  return [...new Set(counts)];
}
