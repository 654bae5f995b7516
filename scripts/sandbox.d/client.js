import { spawn } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '../..');

export function openSandbox() {
  if (!existsSync(`${root}/.sandbox/sandbox.json`)) throw new Error('the sandbox is not up: run scripts/sandbox up');
  const directory = realpathSync(`${root}/.sandbox`);
  const description = JSON.parse(readFileSync(`${directory}/sandbox.json`, 'utf8'));
  const text = (url) => run([`${directory}/bin/rest`, url]);
  const get = async (url) => JSON.parse(await text(url));
  return {
    ...description,
    directory,
    hadoop: `${directory}/bin/hadoop`,
    text,
    cluster: (path) => get(`${description.resourceManagers[0]}/ws/v1/cluster/${path}`),
    history: (path) => get(`${description.jobHistory}/ws/v1/history/mapreduce/${path}`),
  };
}

/** Resolves to standard output, or rejects with the end of both streams. */
export function run([program, ...args], { input, onErrorText } = {}) {
  const child = spawn(program, args.map(String));
  let [stdout, stderr] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
  child.stderr.on('data', (text) => {
    stderr += text;
    onErrorText?.(stderr);
  });
  child.stdin.on('error', () => {}).end(input);
  return new Promise((succeed, fail) => {
    child.on('error', fail);
    child.on('close', (code) => {
      if (code === 0) succeed(stdout);
      else fail(new Error(`${program} exited ${code}:\n${stdout.slice(-1500)}${stderr.slice(-1500)}`));
    });
  });
}
