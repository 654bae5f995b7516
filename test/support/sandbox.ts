import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { projectRoot, scratchDirectory } from './cli.ts';

const link = join(projectRoot, '.sandbox');
if (!existsSync(join(link, 'options'))) throw new Error('the sandbox is not up: run scripts/sandbox up');
const directory = realpathSync(link);

const description: {
  hadoopVersion: string;
  containers: number;
  scheduler: string;
  queues: string;
  https: boolean;
  kerberos: boolean;
  ticketSeconds: number;
  resourceManagers: string[];
  jobHistory: string;
} = JSON.parse(readFileSync(join(directory, 'sandbox.json'), 'utf8'));

if (description.kerberos) process.env.KRB5_CONFIG = join(directory, 'kerberos/krb5.conf');

/** The sandbox that is up now: its options, addresses and paths. */
export const sandbox = {
  ...description,
  directory,
  script: join(projectRoot, 'scripts/sandbox'),
  config: join(directory, 'warpbeam.yaml'),
  confDir: join(directory, 'conf'),
  binDir: join(directory, 'bin'),
  hadoop: join(directory, 'bin/hadoop'),
  /** Put before a command that a user would run after `kinit`. */
  withTicket: join(directory, 'bin/with-ticket'),
  driversJar: join(directory, 'drivers.jar'),
  examplesJar: join(directory, 'examples.jar'),
  streamingJar: join(directory, 'streaming.jar'),
};

function run(program: string, args: string[], env: object = {}) {
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((finish) => {
    const child = execFile(
      program,
      args,
      { env: { ...process.env, ...env }, maxBuffer: 2 ** 28 },
      (_, stdout, stderr) => finish({ code: child.exitCode, stdout, stderr }),
    );
  });
}

export const hadoop = (args: string[], env: object = {}) =>
  run(sandbox.withTicket, [sandbox.hadoop, ...args], { HADOOP_CONF_DIR: sandbox.confDir, ...env });

/** The words after `hadoop` that run a test driver. */
export const driver = (name: 'Work' | 'Plain' | 'TwoJobs' | 'ExitsZero', ...args: string[]) => [
  'jar',
  sandbox.driversJar,
  `warpbeam.drivers.${name}`,
  ...args,
];

/** A path in HDFS that no other test uses. It is not created. */
export const uniqueHdfsDirectory = () => `/test/${randomUUID()}`;

// curl rather than our own client, so that a bug in the client cannot vouch for itself.
async function getJson(url: string) {
  const { code, stdout, stderr } = await run(join(sandbox.binDir, 'rest'), [url]);
  if (code !== 0) throw new Error(`GET ${url}: ${stderr}`);
  return JSON.parse(stdout);
}

/** GET below /ws/v1/cluster, such as `metrics` or `apps/ID`. */
export const resourceManager = (path: string) => getJson(`${sandbox.resourceManagers[0]}/ws/v1/cluster/${path}`);

/** GET below /ws/v1/history/mapreduce, such as `jobs/ID/counters`. */
export const jobHistory = (path: string) => getJson(`${sandbox.jobHistory}/ws/v1/history/mapreduce/${path}`);

/** Applications, oldest first. `query` holds ResourceManager filters such as `applicationTags` or `startedTimeBegin`. */
export async function applications(query: Record<string, string> = {}) {
  const { apps } = await resourceManager(`apps?${new URLSearchParams(query)}`);
  return (apps?.app ?? []).sort((a, b) => a.startedTime - b.startedTime);
}

export async function historyJob(applicationId: string) {
  return (await jobHistory(`jobs/${applicationId.replace('application_', 'job_')}`)).job;
}

export async function historySetting(applicationId: string, name: string) {
  const { conf } = await jobHistory(`jobs/${applicationId.replace('application_', 'job_')}/conf`);
  return conf.property.find((property) => property.name === name).value;
}

function merge(base, overrides) {
  if (overrides?.constructor !== Object || base?.constructor !== Object) return overrides;
  const merged = Object.entries(overrides).map(([key, value]) => [key, merge(base[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}

/**
 * A scratch directory holding `files` and a config for the sandbox, with a store and run directory of its own.
 * `overrides` is merged in at any depth; `undefined` removes a key.
 */
export function sandboxConfig(overrides: object = {}, files: Record<string, string> = {}) {
  const scratch = scratchDirectory(files);
  const [stateDir, runDir, config] = ['state', 'runs', 'warpbeam.yaml'].map((name) => join(scratch, name));
  const own = merge(parse(readFileSync(sandbox.config, 'utf8')), { state_dir: stateDir, launch: { run_dir: runDir } });
  writeFileSync(config, stringify(merge(own, overrides)));
  return { directory: scratch, config, stateDir, runDir };
}
