import { isHadoopJob } from '../batch/hadoop-command.ts';
import { inputPathsOf, measureInputs } from '../profiling/input-size.ts';
import type { Connections } from './context.ts';
import { type KnownJob, lastLaunchOf } from './job-history.ts';
import { atMost } from './loop.ts';

const patienceSeconds = 20;

/** Today's input bytes by job id. Sizes are a help and never a gate, so a failure or a slow answer gives none. */
export async function inputSizes(
  { db, launcher }: Connections,
  jobs: (KnownJob & { id: string })[],
): Promise<Map<string, number>> {
  const paths = new Map<string, string[]>();
  for (const job of jobs.filter(({ spec }) => isHadoopJob(spec.step) || spec.inputs.length > 0)) {
    paths.set(job.id, inputPathsOf(job.spec.step, job.spec.inputs, lastLaunchOf(db, job)[0]));
  }
  const measured = measureInputs(async (words) => launcher.runTool(await launcher.chooseHost(), words), paths);
  return (
    (await atMost(
      patienceSeconds,
      measured.catch(() => undefined),
    )) ?? new Map()
  );
}
