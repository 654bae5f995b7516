/**
 * Leaves out each edge that others imply. `predecessors[job]` holds indexes below `job`. `ancestors[job]` has the bit
 * of every job that it follows, directly or not.
 */
export function minimalEdges(predecessors: number[][]): { edges: number[][]; ancestors: bigint[] } {
  const ancestors: bigint[] = [];
  const edges = predecessors.map((direct) => {
    let reached = 0n;
    const needed = direct
      .toSorted((a, b) => b - a)
      .filter((job) => {
        if (hasBit(reached, job)) return false;
        reached |= ancestors[job]! | (1n << BigInt(job));
        return true;
      });
    ancestors.push(reached);
    return needed.reverse();
  });
  return { edges, ancestors };
}

export function hasBit(bits: bigint, index: number): boolean {
  return ((bits >> BigInt(index)) & 1n) === 1n;
}
