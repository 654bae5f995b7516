interface Visit {
  job: number;
  /** How many of its predecessors have been dealt with. */
  cursor: number;
}

/**
 * Puts jobs, given by index, after those they must follow. It also keeps each preferred edge, unless that would close
 * a cycle. If the required edges alone form a cycle, that is returned: each job in it follows the next.
 */
export function dependencyOrder(
  required: number[][],
  preferred: number[][] = [],
): { order: number[]; cycle?: number[] } {
  const predecessors = required.map((jobs, job) => [...jobs, ...(preferred[job] ?? [])]);
  const visits: Visit[] = required.map((_, job) => ({ job, cursor: 0 }));
  const placed = new Set<number>();
  // A stack of our own, because a chain of jobs can be deeper than the call stack.
  const stack: Visit[] = [];
  const stackIndex = new Map<number, number>();
  const enter = (visit: Visit | undefined): void => {
    if (visit) stackIndex.set(visit.job, stack.push(visit) - 1);
  };

  for (const start of visits) {
    if (!placed.has(start.job)) enter(start);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const before = predecessors[top.job]?.[top.cursor];
      if (before === undefined) {
        placed.add(top.job);
        stackIndex.delete(top.job);
        stack.pop();
      } else if (placed.has(before)) {
        top.cursor++;
      } else if (!stackIndex.has(before)) {
        enter(visits[before]);
      } else {
        const cycle = stack.slice(stackIndex.get(before));
        const weakest = cycle.findLast(({ job, cursor }) => cursor >= (required[job]?.length ?? 0));
        if (!weakest) return { order: [...placed], cycle: cycle.map(({ job }) => job) };
        weakest.cursor++;
        for (const { job } of stack.splice((stackIndex.get(weakest.job) ?? 0) + 1)) stackIndex.delete(job);
      }
    }
  }
  return { order: [...placed] };
}

/** Each job's `after`, as indexes. Names that are not among the jobs are left out. */
export function afterIndexes(jobs: { name: string; after: string[] }[]): number[][] {
  const indexes = new Map(jobs.map(({ name }, index) => [name, index]));
  return jobs.map(({ after }) => after.flatMap((name) => indexes.get(name) ?? []));
}
