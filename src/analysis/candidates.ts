import { groupBy } from '../collections.ts';
import type { Pool } from '../planning/types.ts';
import { adviseReducers } from '../tuning/advise.ts';
import { isTimed } from '../tuning/evidence.ts';
import type { Advice, ObservedRun } from '../tuning/types.ts';

/** A job that `reduces: auto` would speed up. */
export interface Candidate {
  name: string;
  jobId: string;
  output?: string;
  reduces: number;
  advisedReduces: number;
  /** Estimated, with the job running alone. */
  savedSeconds: number;
  reason: string;
}

const runsConsidered = 20;
const leastSavingSeconds = 1;

/** By job id, what tuning would do for each run that it would speed up. `runs` is oldest first. */
export function adviceByRun(runs: ObservedRun[], pool: Pool, clusterMb: number): Map<string, Advice> {
  const advice = new Map<string, Advice>();
  for (const ofOneJob of groupBy(runs.filter(isTimed), (run) => run.fingerprint).values()) {
    for (const [index, run] of ofOneJob.entries()) {
      const containers = Math.floor((pool.capacityMb - pool.masterMb) / (run.reduces.containerMb ?? pool.containerMb));
      const given = adviseReducers({
        samples: [],
        runs: ofOneJob.slice(Math.max(0, index + 1 - runsConsidered), index + 1).reverse(),
        failedCounts: [],
        untuned: run.reduces,
        inputBytes: run.inputBytes,
        clusterMb,
        containers: Math.max(1, containers),
        grantSeconds: pool.overheads.grantSeconds,
        rule: 'planned',
        mayExperiment: true,
      });
      if (given.savedSeconds >= leastSavingSeconds) advice.set(run.jobId, given);
    }
  }
  return advice;
}

/** Each job as it last ran, the greatest saving first. */
export function rankCandidates(runs: ObservedRun[], advice: Map<string, Advice>): Candidate[] {
  const latest = new Map(runs.filter(isTimed).map((run) => [run.fingerprint, run]));
  return [...latest.values()]
    .flatMap(({ name, jobId, outputPaths: [output], reduces }) => {
      const given = advice.get(jobId);
      if (!given) return [];
      const { savedSeconds, reason } = given;
      return { name, jobId, output, reduces: reduces.tasks, advisedReduces: given.reduces.tasks, savedSeconds, reason };
    })
    .sort((a, b) => b.savedSeconds - a.savedSeconds);
}
