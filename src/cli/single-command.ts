import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { commandBatch, resolveBatch } from '../batch/resolve.ts';
import { parseReduces } from '../batch/settings.ts';
import type { Config } from '../config/types.ts';
import { jobsOfRun } from '../store/jobs.ts';
import type { Job, Run } from '../store/rows.ts';
import { enqueueRun } from '../store/runs.ts';
import type { Workspace } from './workspace.ts';

export interface CommandOptions {
  name?: string;
  reduces?: string;
  queue?: string;
  cwd?: string;
  wait?: boolean;
}

const hadoopVariable = /^(HADOOP_|YARN_|MAPRED_|HDFS_|KRB5|JAVA_HOME$|CLASSPATH$|TZ$)/;

/** Queues a command. One that is waited for, and whose program is on this machine, will be run by this process. */
export function enqueueCommand(
  { db, config }: Workspace,
  words: string[],
  options: CommandOptions,
): { run: Run; job: Job } {
  const isHere = isOnThisMachine(words[0] ?? '', config);
  const attached = isHere && options.wait;
  const inherits = isHere && !attached;
  const ownVariables = Object.entries(process.env).filter((entry): entry is [string, string] =>
    hadoopVariable.test(entry[0]),
  );
  const spec = commandBatch(words, {
    name: options.name,
    queue: options.queue,
    reduces: options.reduces === undefined ? undefined : parseReduces(options.reduces),
    cwd: options.cwd ?? (isHere ? process.cwd() : undefined),
    env: inherits ? Object.fromEntries(ownVariables) : undefined,
  });
  const batch = resolveBatch(spec, config.policies, { startAt: Date.now() });
  const { run } = enqueueRun(db, batch, { kind: 'command', callerPid: attached ? process.pid : undefined });
  return { run, job: jobsOfRun(db, run.id)[0]! };
}

function isOnThisMachine(program: string, { launch }: Config): boolean {
  if (!launch.ssh) return true;
  const onPath = (process.env.PATH ?? '').split(delimiter).map((directory) => join(directory, program));
  const configured = program === 'hadoop' && launch.hadoop ? [launch.hadoop] : [];
  return (program.includes('/') ? [program] : [...onPath, ...configured]).some((path) => existsSync(path));
}
