import { readFileSync } from 'node:fs';

/** The pages that JobHistory served for one recorded job, by their path and query below the job. */
export function recordedJobPages(directory: string) {
  const read = (name: string) => JSON.parse(readFileSync(`${directory}/${name}.json`, 'utf8'));
  const tasks = read('jhs-tasks').tasks.task;
  const ofType = (type: string) => ({ tasks: { task: tasks.filter((task) => task.type === type) } });
  const attempt = [read('jhs-reduce-attempts').taskAttempts.taskAttempt].flat()[0];
  const attemptPages = ofType('REDUCE').tasks.task.map((task) => [
    `/tasks/${task.id}/attempts/${task.successfulAttempt}`,
    { taskAttempt: attempt },
  ]);
  return {
    '': read('jhs-job'),
    '/conf': read('jhs-job-conf'),
    '/counters': read('jhs-job-counters'),
    '/jobattempts': read('jhs-job-attempts'),
    '/tasks?type=m': ofType('MAP'),
    '/tasks?type=r': ofType('REDUCE'),
    ...Object.fromEntries(attemptPages),
  };
}

/** The job id and the page that a request is for. The list has no job id. */
export function pageOf(path: string): { jobId?: string; page: string } {
  const url = new URL(path, 'http://history.test');
  const [, jobId, below = ''] = /\/jobs(?:\/([^/]+)(.*))?$/.exec(url.pathname) ?? [];
  const type = url.searchParams.get('type');
  return { jobId, page: type ? `${below}?type=${type}` : below };
}
