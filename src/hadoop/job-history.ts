import * as z from 'zod';
import type { PastRun } from '../profiling/past-run.ts';
import { secondsBetween } from '../profiling/statistics.ts';
import { maskSecrets } from '../batch/secrets.ts';
import { confReply } from './job-conf.ts';
import { countersReply } from './job-counters.ts';
import { type FetchPart, measureTasks } from './job-tasks.ts';
import { amount, flag, listReply, number, optionalText, text, time, under } from './reply.ts';
import { json, type Service } from './service.ts';
import type { JobHistory, ListedJob } from './types.ts';

const jobsPath = '/ws/v1/history/mapreduce/jobs';

const jobRow = z.object({
  id: text,
  name: optionalText,
  user: optionalText,
  queue: optionalText,
  state: text,
  submitTime: time,
  startTime: time,
  finishTime: number,
  uberized: flag,
  mapsTotal: amount,
  mapsCompleted: amount,
  reducesTotal: amount,
  avgMapTime: amount,
  avgShuffleTime: amount,
});
type JobRow = z.infer<typeof jobRow>;

const jobReply = under('job', jobRow);
const jobsReply = listReply('jobs', 'job', jobRow.pick({ id: true, user: true, state: true, finishTime: true }));
const mastersReply = listReply('jobAttempts', 'jobAttempt', z.object({ startTime: time }));

function listed({ id, state, finishTime }: Pick<JobRow, 'id' | 'state' | 'finishTime'>): ListedJob {
  const ending = state === 'SUCCEEDED' ? 'succeeded' : state === 'KILLED' ? 'killed' : 'failed';
  return { jobId: id, state: ending, finishedAt: finishTime };
}

/** A job that its ACL hides gives 401, 403 or 500 while the server is well. */
function partsOf(service: Service, jobId: string): FetchPart {
  return (path, schema, query) =>
    service.ask({ path: `${jobsPath}/${encodeURIComponent(jobId)}${path}`, query }, (reply) =>
      [401, 403, 404, 500].includes(reply.status) && !reply.challenged ? undefined : json(schema)(reply),
    );
}

async function readPastRun(fetchPart: FetchPart): Promise<PastRun | undefined> {
  const job = await fetchPart('', jobReply);
  // A job with more tasks than the server will load has `mapsCompleted` -1 and no figures.
  if (job?.mapsCompleted === undefined) return undefined;
  const succeeded = job.state === 'SUCCEEDED';
  const [conf, counters, masters, tasks] = await Promise.all([
    fetchPart('/conf', confReply),
    fetchPart('/counters', countersReply),
    fetchPart('/jobattempts', mastersReply),
    measureTasks(fetchPart, {
      id: job.id,
      maps: job.mapsTotal ?? 0,
      reduces: job.reducesTotal ?? 0,
      meanMapSeconds: secondsBetween(0, job.avgMapTime),
      meanShuffleSeconds: secondsBetween(0, job.avgShuffleTime),
    }),
  ]);
  if (!conf || !tasks) return undefined;
  const { mapLimits, reduceLimits, ...fromConf } = conf;
  const submittedAt = job.submitTime ?? job.startTime ?? job.finishTime;
  return {
    jobId: job.id,
    name: maskSecrets(job.name),
    user: job.user,
    queue: job.queue,
    succeeded,
    uberized: job.uberized,
    submittedAt,
    masterStartedAt: masters?.at(-1)?.startTime,
    startedAt: job.startTime ?? submittedAt,
    finishedAt: job.finishTime,
    ...fromConf,
    ...counters?.sizes,
    ...tasks,
    maps: { ...tasks.maps, ...mapLimits, containerMb: counters?.mapMb ?? mapLimits.containerMb },
    reduces: { ...tasks.reduces, ...reduceLimits, containerMb: counters?.reduceMb ?? reduceLimits.containerMb },
  };
}

export function createJobHistory(service: Service, user: string): JobHistory {
  return {
    // No `limit` is sent: it would keep the oldest jobs. The server lists 20,000 at most, in about 6 MB.
    async listJobs(finishedFrom, finishedTo) {
      const query = { user, finishedTimeBegin: Math.max(0, Math.floor(finishedFrom)), finishedTimeEnd: finishedTo };
      const rows = await service.ask({ path: jobsPath, query }, json(jobsReply));
      return rows
        .filter((row) => row.user === user)
        .map(listed)
        .filter(({ finishedAt }) => finishedAt >= finishedFrom && finishedAt <= (finishedTo ?? Infinity))
        .sort((a, b) => a.finishedAt - b.finishedAt);
    },

    async outcome(jobId) {
      const job = await partsOf(service, jobId)('', jobReply);
      return job && listed(job);
    },

    pastRun: (jobId) => readPastRun(partsOf(service, jobId)),
  };
}
