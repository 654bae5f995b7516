import { applicationsOf, historyId, liveAttempts, selectAttempts, updateAttempt } from '../store/attempts.ts';
import { pastRunsById, savePastRun } from '../store/history.ts';
import { getJob } from '../store/jobs.ts';
import type { Attempt } from '../store/rows.ts';
import { getSetting } from '../store/settings.ts';
import type { ObservedRun } from '../tuning/types.ts';
import type { AgentContext } from './context.ts';

/** JobHistory can take a while to list a job, and never lists one that was killed. */
const patienceMs = 10 * 60_000;
/** Reading a job takes processor time, which on a small cluster the jobs just starting need more. */
const delayWhileBusyMs = 60_000;

/** Fetches each ended attempt's profile, and notes where Hadoop did not use what it was given. */
export async function readBack(context: AgentContext, { atOnce = false } = {}): Promise<void> {
  const { db, log } = context;
  const isBusy = !atOnce && liveAttempts(db).length > 0;
  const ended = 'WHERE readBack = 0 AND finishedAt <= ? ORDER BY finishedAt LIMIT 200';
  for (const attempt of selectAttempts(db, ended, isBusy ? Date.now() - delayWhileBusyMs : Infinity)) {
    const ids = applicationsOf(db, attempt.tag)
      .filter(({ state }) => state === 'succeeded' || state === 'failed')
      .map(({ id }) => historyId(id));
    const runs = await fetchRuns(context, ids);
    if (runs.length < ids.length && Date.now() < attempt.finishedAt! + patienceMs) continue;
    const note = differences(attempt, runs).join('; ') || undefined;
    updateAttempt(db, attempt.tag, { readBack: 1, note });
    if (note) log.warn(`${getJob(db, attempt.jobId).key}: ${note}`);
  }
}

async function fetchRuns({ db, cluster }: AgentContext, jobIds: string[]): Promise<ObservedRun[]> {
  for (const jobId of jobIds) {
    const run = pastRunsById(db, [jobId]).length === 0 && (await cluster.jobHistory?.pastRun(jobId));
    if (run) savePastRun(db, run, getSetting(db, 'clusterMb'));
  }
  return pastRunsById(db, jobIds);
}

function differences({ requestedReduces, properties }: Attempt, runs: ObservedRun[]): string[] {
  const notes: string[] = [];
  const overriding = runs.find((run) => run.succeeded && run.reduces.tasks !== requestedReduces);
  if (requestedReduces !== undefined && overriding) {
    notes.push(
      `it was given ${requestedReduces} reducers but its driver used ${overriding.reduces.tasks}, so it is left alone`,
    );
  }
  if (requestedReduces !== undefined && runs.length > 1)
    notes.push(`its driver launched ${runs.length} jobs, so it is left alone`);
  const leafOf = (queue: string): string | undefined => queue.split('.').at(-1);
  const queue = properties['mapreduce.job.queuename'];
  const elsewhere = queue === undefined ? undefined : runs.find((run) => leafOf(run.queue) !== leafOf(queue));
  if (elsewhere) notes.push(`it was sent to the queue ${queue} but ran in ${elsewhere.queue}`);
  return notes;
}
