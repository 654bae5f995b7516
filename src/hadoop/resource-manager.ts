import * as z from 'zod';
import { UnreachableError } from '../errors.ts';
import type { TaskCounts } from '../planning/types.ts';
import { maskSecrets } from '../batch/secrets.ts';
import { amount, listReply, number, optionalText, splitList, text, time, under } from './reply.ts';
import { json, orMissing, type Service } from './service.ts';
import type { Application, ResourceManager } from './types.ts';

/** The final status can be set while the application still runs, and FINISHED alone does not mean success. */
function stateOf(state: string, finalStatus: string): Application['state'] {
  if (state === 'KILLED' || (state === 'FINISHED' && finalStatus === 'KILLED')) return 'killed';
  if (state === 'FINISHED' && finalStatus === 'SUCCEEDED') return 'succeeded';
  if (state === 'FINISHED' || state === 'FAILED') return 'failed';
  return /^(NEW|NEW_SAVING|SUBMITTED|ACCEPTED)$/.test(state) ? 'accepted' : 'running';
}

const application = z
  .object({
    id: text,
    user: optionalText,
    name: optionalText,
    queue: optionalText,
    applicationType: optionalText,
    applicationTags: optionalText,
    state: text,
    finalStatus: optionalText,
    diagnostics: optionalText,
    trackingUrl: optionalText,
    startedTime: time,
    launchTime: time,
    finishedTime: time,
    progress: amount,
    allocatedMB: amount,
    runningContainers: amount,
    memorySeconds: amount,
  })
  .transform((row): Application => ({
    id: row.id,
    user: row.user,
    name: maskSecrets(row.name),
    queue: row.queue,
    type: row.applicationType,
    tags: splitList(row.applicationTags),
    state: stateOf(row.state, row.finalStatus),
    diagnostics: maskSecrets(row.diagnostics),
    trackingUrl: row.trackingUrl || undefined,
    startedAt: row.startedTime,
    launchedAt: row.launchTime,
    finishedAt: row.finishedTime,
    progress: Math.min((row.progress ?? 0) / 100, 1),
    allocatedMb: row.allocatedMB,
    containers: row.runningContainers,
    memoryMbSeconds: row.memorySeconds,
  }));

const infoReply = under(
  'clusterInfo',
  z.object({ startedOn: number, haState: optionalText, resourceManagerVersion: optionalText }),
);
const applicationReply = under('app', application);
const applicationsReply = listReply('apps', 'app', application);

const runningJobsReply = listReply(
  'jobs',
  'job',
  z.object({
    mapsTotal: number,
    mapsRunning: amount,
    mapsCompleted: number,
    mapProgress: amount,
    reducesTotal: number,
    reducesRunning: amount,
    reducesCompleted: number,
    reduceProgress: amount,
  }),
);

function countsOf(total: number, completed: number, running = 0, percent = 0): TaskCounts {
  return { total, running, completed, progress: percent / 100 };
}

/** Jetty refuses a request whose line and headers pass 8 KiB in older releases. */
const maxTagQueryLength = 4000;

function tagQueries(tags: Iterable<string>): string[] {
  const queries: string[] = [];
  for (const tag of tags) {
    const longer = `${queries.at(-1)},${tag}`;
    if (queries.length > 0 && longer.length <= maxTagQueryLength) queries[queries.length - 1] = longer;
    else queries.push(tag);
  }
  return queries;
}

const applicationPath = (id: string): string => `/ws/v1/cluster/apps/${encodeURIComponent(id)}`;

export function createResourceManager(service: Service, capacity: ResourceManager['capacity']): ResourceManager {
  return {
    capacity,

    info: () =>
      service.ask({ path: '/ws/v1/cluster/info' }, (reply, url) => {
        const { haState, resourceManagerVersion, startedOn } = json(infoReply)(reply);
        if (haState && haState !== 'ACTIVE') throw new UnreachableError(`it is ${haState.toLowerCase()}`);
        return { url, version: resourceManagerVersion, startedAt: startedOn, now: reply.sentAt };
      }),

    async taggedApplications(tags) {
      // A blank filter would list the whole cluster.
      const wanted = new Set(tags.filter(Boolean).map((tag) => tag.toLowerCase()));
      const found = new Map<string, Application>();
      for (const applicationTags of tagQueries(wanted)) {
        const request = { path: '/ws/v1/cluster/apps', query: { applicationTags, deSelects: 'resourceRequests' } };
        for (const app of await service.ask(request, json(applicationsReply))) {
          if (app.tags.some((tag) => wanted.has(tag.toLowerCase()))) found.set(app.id, app);
        }
      }
      return [...found.values()];
    },

    application: (id) => service.ask({ path: applicationPath(id) }, orMissing(json(applicationReply))),

    async taskCounts(id) {
      const path = `/proxy/${encodeURIComponent(id)}/ws/v1/mapreduce/jobs`;
      const [job] = await service.askCurrent({ path }, json(runningJobsReply)).catch(() => []);
      if (!job) return undefined;
      return {
        maps: countsOf(job.mapsTotal, job.mapsCompleted, job.mapsRunning, job.mapProgress),
        reduces: countsOf(job.reducesTotal, job.reducesCompleted, job.reducesRunning, job.reduceProgress),
      };
    },

    async kill(id) {
      const request = { path: `${applicationPath(id)}/state`, body: { state: 'KILLED' } };
      await service.ask(request, orMissing(json(z.object({ state: text }))));
    },
  };
}
