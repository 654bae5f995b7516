// Reads `warpbeam status --json`, and prints JobHistory's own account of that run.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';

const { jobHistory } = JSON.parse(readFileSync('.sandbox/sandbox.json', 'utf8'));
const run = await json(process.stdin);
const jobs = run.jobs
  .flatMap((job) => job.applications)
  .map((id) => `${jobHistory}/ws/v1/history/mapreduce/jobs/${id.replace('application', 'job')}`)
  .map((url) => JSON.parse(execFileSync('.sandbox/bin/rest', [url], { encoding: 'utf8' })).job)
  .sort((a, b) => a.submitTime - b.submitTime);

const secondsTo = (time) => `${Math.round((time - jobs[0].submitTime) / 1000)} s`.padStart(5);
console.log(run.date);
for (const { id, name, reducesTotal, submitTime, finishTime } of jobs) {
  console.log(
    `  ${id}  ${name.padEnd(8)}  reducers ${String(reducesTotal).padEnd(2)}  from ${secondsTo(submitTime)} to ${secondsTo(finishTime)}`,
  );
}
console.log();
