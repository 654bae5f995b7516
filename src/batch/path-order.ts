import { afterIndexes, dependencyOrder } from './dependency-order.ts';
import { PathTree, pathSegments, withoutGlobs } from './path-tree.ts';
import { type LearnedPaths, type PathUse, pathUses } from './path-uses.ts';
import { maskSecrets } from './secrets.ts';
import type { ResolvedJob } from './types.ts';

export interface PathEdge {
  before: string;
  after: string;
  reason: string;
}

interface Use extends PathUse {
  job: number;
  segments: string[];
}

type Conflict = [earlier: Use, later: Use];

/** Thousands of writers under a directory that thousands read make millions of pairs. Past this, they are chained. */
const mostSteps = 500_000;

/** Keeps two jobs in their listed order when one writes a path that the other uses, unless `after` says otherwise. */
export function pathEdges(jobs: ResolvedJob[], learned: Map<string, LearnedPaths>): PathEdge[] {
  const uses = jobs.map((spec, job) =>
    pathUses(spec, learned.get(spec.name)).map((use): Use => ({ ...use, job, segments: pathSegments(use.path) })),
  );
  const explicit = afterIndexes(jobs);
  let found = conflicts(uses);
  if (explicit.some((earlier, job) => earlier.some((other) => other > job))) {
    // `after` goes against the listed order. Settle on one order that obeys it; edges along one order form no cycle.
    const preferred = jobs.map((): number[] => []);
    for (const [earlier, later] of found) preferred[later.job]?.push(earlier.job);
    found = conflicts(dependencyOrder(explicit, preferred).order.map((job) => uses[job] ?? []));
  }

  const nameOf = ({ job }: Use): string => jobs[job]?.name ?? '';
  const phrases = new Map(uses.flat().map((use) => [use, `${nameOf(use)} ${use.verb} ${maskSecrets(use.path)}`]));
  const declared = explicit.map((earlier) => new Set(earlier));
  return found
    .filter(([earlier, later]) => !declared[later.job]?.has(earlier.job))
    .map(([earlier, later]) => ({
      before: nameOf(earlier),
      after: nameOf(later),
      reason: `${phrases.get(earlier)} and ${phrases.get(later)}`,
    }));
}

function conflicts(usesByJob: Use[][]): Conflict[] {
  return search(usesByJob, 'exact') ?? search(usesByJob, 'coarse') ?? [];
}

/** The coarse search takes every use for a write of a whole directory. It orders more than it must, in linear time. */
function search(usesByJob: Use[][], precision: 'exact' | 'coarse'): Conflict[] | undefined {
  const tree = new PathTree<Use>();
  const found: Conflict[] = [];
  const isExact = precision === 'exact';
  for (const uses of usesByJob) {
    const met = new Set<number>();
    for (const use of uses) {
      const segments = isExact ? use.segments : withoutGlobs(use.segments);
      const writes = !isExact || use.verb !== 'reads';
      for (const earlier of tree.conflicts(segments, writes)) {
        if (earlier.job !== use.job && !met.has(earlier.job)) found.push([earlier, use]);
        met.add(earlier.job);
      }
      tree.add(segments, writes, use);
      if (isExact && tree.steps > mostSteps) return undefined;
    }
  }
  return found;
}
