import picomatch from 'picomatch';
import type { Step } from '../batch/types.ts';
import type { ToolResult } from '../launch/types.ts';
import { dataArguments, isMarkedOutput, isPath } from './arguments.ts';
import type { PastRun } from './past-run.ts';
import { barePath, fromHome, normalisePath } from './paths.ts';
import { sum } from './statistics.ts';

/** With nothing else to go by, a command reads every path that it names except its output. */
function guessInputs(step: Step): string[] {
  if (step.kind === 'shell') return [];
  const paths = dataArguments(step).filter(isPath);
  const inputs = paths.some(isMarkedOutput) ? paths.filter((arg) => !isMarkedOutput(arg)) : paths.slice(0, -1);
  return inputs.map(({ value }) => value);
}

/** What a job will read tonight. Empty when any part is unknown, since a part would pass for a smaller input. */
export function inputPathsOf(step: Step, declared: string[], lastRun?: PastRun): string[] {
  if (declared.length > 0) return declared;
  if (!lastRun) return guessInputs(step);
  const unused = dataArguments(step).map(({ value }) => value);
  const paths = lastRun.inputPaths.map((path) => {
    const pattern = normalisePath(path);
    const spellings = [pattern, fromHome(pattern)];
    const place = unused.findIndex((value) => spellings.includes(normalisePath(value)));
    if (place >= 0) return unused.splice(place, 1)[0];
    return pattern === barePath(path) ? path : undefined;
  });
  return paths.every((path) => path !== undefined) ? paths : [];
}

/** Keeps the call within the system's limit on the length of a command. */
const maxCommandBytes = 120_000;

function pathsThatFit(pathsByJob: Map<string, string[]>): string[] {
  const chosen = new Set<string>();
  let bytes = 0;
  for (const paths of pathsByJob.values()) {
    const added = paths.filter((path) => !chosen.has(path));
    const addedBytes = sum(added.map((path) => Buffer.byteLength(path) + 3));
    if (bytes + addedBytes > maxCommandBytes) continue;
    bytes += addedBytes;
    for (const path of added) chosen.add(path);
  }
  return [...chosen];
}

/** Buckets may hold the same paths, so the authority stays. */
const spelling = (path: string): string => (/^[\w+.-]+:\/\/([^/]*)/.exec(path)?.[1] ?? '') + barePath(path);

/** `du` prints a size, since Hadoop 2.8 the size with replicas too, and the path as it was given. */
function parseSizes(stdout: string): Map<string, number> {
  const lines = stdout.matchAll(/^(\d+)(?: +\d+)? {2,}(\S.*)$/gm);
  return new Map(Array.from(lines, ([, bytes, path = '']) => [spelling(path), Number(bytes)]));
}

function sizeOf(path: string, sizes: Map<string, number>): number | undefined {
  const wanted = spelling(path);
  if (sizes.has(wanted) || !/[*?[{\\]/.test(wanted)) return sizes.get(wanted);
  const matches = picomatch(wanted, { dot: true, noglobstar: true, noextglob: true, nonegate: true, posix: true });
  const found = [...sizes].filter(([name]) => matches(name));
  return found.length > 0 ? sum(found.map(([, bytes]) => bytes)) : undefined;
}

/** Input bytes by job, from one `hadoop fs` call. A job with a path that is not there yet is left out. */
export async function measureInputs(
  runTool: (words: string[]) => Promise<ToolResult>,
  pathsByJob: Map<string, string[]>,
): Promise<Map<string, number>> {
  const asked = pathsThatFit(pathsByJob);
  const bytesByJob = new Map<string, number>();
  if (asked.length === 0) return bytesByJob;
  // A missing path makes the exit status 1, and the others are still printed.
  const sizes = parseSizes((await runTool(['hadoop', 'fs', '-du', '-s', '--', ...asked])).stdout);
  const sizeByPath = new Map(asked.map((path) => [path, sizeOf(path, sizes)]));
  for (const [job, paths] of pathsByJob) {
    const parts = [...new Set(paths)].map((path) => sizeByPath.get(path));
    if (parts.length > 0 && parts.every((bytes) => bytes !== undefined)) bytesByJob.set(job, sum(parts));
  }
  return bytesByJob;
}
