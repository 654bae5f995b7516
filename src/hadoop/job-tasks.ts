import * as z from 'zod';
import { measurePhases, type Span, type TaskFacts } from '../profiling/phases.ts';
import { mean, most, secondsBetween } from '../profiling/statistics.ts';
import { amount, listReply, optionalText, text, time, under } from './reply.ts';
import type { Request } from './transport.ts';

/** Reads a page below one job. Undefined when the server does not have it, or hides it. */
export type FetchPart = <T>(path: string, schema: z.ZodType<T>, query?: Request['query']) => Promise<T | undefined>;

interface JobTotals {
  id: string;
  maps: number;
  reduces: number;
  meanMapSeconds?: number;
  meanShuffleSeconds?: number;
}

/** The task list has no paging, so a phase with more tasks than this is sampled by id. */
const maxListedTasks = 20_000;
const sampledTasks = 20;
/** Each attempt costs a call. */
const maxRetriesRead = 8;
const maxCopiesRead = 3;

const task = z.object({ id: text, state: text, startTime: time, finishTime: time, successfulAttempt: optionalText });
type Task = z.infer<typeof task>;
type DoneTask = Task & Span;

const tasksReply = listReply('tasks', 'task', task);
const taskReply = under('task', task);
const attemptReply = under('taskAttempt', z.object({ startTime: time, elapsedShuffleTime: amount }));

/** Evenly spread, and then the last ones, which are launched last and so end the phase. */
function sampleIndexes(total: number): number[] {
  const steps = Array.from({ length: sampledTasks }, (_, step) => step);
  return steps.flatMap((step) => [Math.floor((step * total) / sampledTasks), total - 1 - step]);
}

async function readTasks(
  fetchPart: FetchPart,
  jobId: string,
  type: 'm' | 'r',
  total: number,
): Promise<Task[] | undefined> {
  if (total === 0) return [];
  if (total <= maxListedTasks) return fetchPart('/tasks', tasksReply, { type });
  const sample: Task[] = [];
  for (const index of sampleIndexes(total)) {
    const id = `${jobId.replace('job_', 'task_')}_${type}_${String(index).padStart(6, '0')}`;
    const found = await fetchPart(`/tasks/${encodeURIComponent(id)}`, taskReply);
    if (!found) return undefined;
    sample.push(found);
  }
  return sample;
}

function readAttempt(fetchPart: FetchPart, row: Task): Promise<z.infer<typeof attemptReply> | undefined> {
  const path = `/tasks/${encodeURIComponent(row.id)}/attempts/${encodeURIComponent(row.successfulAttempt)}`;
  return fetchPart(path, attemptReply);
}

/** A task's times span its failed and preempted attempts too. Those of the attempt that succeeded are wanted. */
async function successfulSpans(fetchPart: FetchPart, tasks: Task[]): Promise<DoneTask[]> {
  const done = tasks.flatMap((row) =>
    row.state === 'SUCCEEDED' && row.startTime && row.finishTime
      ? { ...row, start: row.startTime, end: row.finishTime, isExact: row.successfulAttempt.endsWith('_0') }
      : [],
  );
  const retried = done.filter((row) => !row.isExact && row.successfulAttempt).sort((a, b) => b.end - a.end);
  for (const row of retried.slice(0, maxRetriesRead)) {
    const start = (await readAttempt(fetchPart, row))?.startTime;
    if (start) Object.assign(row, { start, isExact: true });
  }
  return done;
}

/** Only a reducer that started after the last map shows how long copying takes, as the others were waiting too. */
async function copySeconds(
  fetchPart: FetchPart,
  job: JobTotals,
  maps: Span[],
  reduces: DoneTask[],
): Promise<number | undefined> {
  const lastMapAt = most(maps.map((span) => span.end)) ?? 0;
  const late = reduces.filter((span) => span.isExact && span.start >= lastMapAt);
  if (late.length > 0 && late.length === job.reduces) return job.meanShuffleSeconds;
  const attempts = await Promise.all(late.slice(0, maxCopiesRead).map((row) => readAttempt(fetchPart, row)));
  return mean(attempts.flatMap((attempt) => secondsBetween(0, attempt?.elapsedShuffleTime) ?? []));
}

export async function measureTasks(
  fetchPart: FetchPart,
  job: JobTotals,
): Promise<(TaskFacts & { copySeconds?: number }) | undefined> {
  const mapTasks = await readTasks(fetchPart, job.id, 'm', job.maps);
  const reduceTasks = await readTasks(fetchPart, job.id, 'r', job.reduces);
  if (!mapTasks || !reduceTasks) return undefined;
  const maps = await successfulSpans(fetchPart, mapTasks);
  const reduces = await successfulSpans(fetchPart, reduceTasks);
  const facts = measurePhases({ tasks: job.maps, spans: maps }, { tasks: job.reduces, spans: reduces });
  if (job.maps > maxListedTasks && job.meanMapSeconds) {
    const longestSeconds = Math.max(facts.maps.longestSeconds ?? 0, job.meanMapSeconds);
    facts.maps = { ...facts.maps, meanSeconds: job.meanMapSeconds, longestSeconds };
  }
  return { ...facts, copySeconds: await copySeconds(fetchPart, job, maps, reduces) };
}
