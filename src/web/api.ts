import { parseChoice, parseInteger } from '../input/values.ts';
import { obstacles } from '../report/activity.ts';
import { signatureCharts } from '../report/curves.ts';
import { readJobDetail } from '../report/job-detail.ts';
import { readNight } from '../report/night.ts';
import { recentDates } from '../report/select-runs.ts';
import type { LiveNight, LogChunk } from '../report/types.ts';
import { attemptsOfJob } from '../store/attempts.ts';
import { selectJobs } from '../store/jobs.ts';
import type { Job } from '../store/rows.ts';
import { jobsWithSignatures } from '../store/signatures.ts';
import type { WebSources } from './server.ts';

/** What the page asks for. Undefined when there is no such thing. */
export async function answerApi(sources: WebSources, path: string, query: URLSearchParams): Promise<unknown> {
  const { db } = sources;
  if (path === '/api/night') return liveNight(sources, query.get('date') ?? undefined);
  if (path === '/api/signatures') return jobsWithSignatures(db).flatMap((key) => signatureCharts(db, key));
  const [, id, log] = /^\/api\/jobs\/(\d+)(\/log)?$/.exec(path) ?? [];
  const [job] = id ? selectJobs(db, 'WHERE id = ?', id) : [];
  return job && (log ? await logChunk(sources, job, query) : readJobDetail(db, job));
}

function liveNight({ db, isHealthy }: WebSources, date: string | undefined): LiveNight {
  const night = readNight(db, { date });
  const stalled = isHealthy() ? [] : ["The agent's loop has stalled; see its log."];
  return { ...night, warnings: [...stalled, ...obstacles(db), ...night.warnings], dates: recentDates(db) };
}

async function logChunk({ db, readLog }: WebSources, job: Job, query: URLSearchParams): Promise<LogChunk | undefined> {
  const number = parseInteger(query.get('attempt') ?? '');
  const stream = parseChoice(query.get('stream') ?? '', ['stdout', 'stderr'] as const, 'stream');
  const offset = parseInteger(query.get('offset') ?? '0');
  const attempt = attemptsOfJob(db, job.id).find((each) => each.number === number && !each.logsRemoved);
  return attempt && readLog(job, attempt, stream, offset);
}
