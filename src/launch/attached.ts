import { type ChildProcess, spawn } from 'node:child_process';
import { appendFileSync, closeSync, existsSync, openSync, readFileSync, writeSync } from 'node:fs';
import { constants } from 'node:os';
import type { LaunchConfig } from '../config/types.ts';
import { localChannel, ownEnvironment } from './channel.ts';
import { outputOf } from './edge-node.ts';
import { callScript, checkedTag, nonce, requestScript } from './script.ts';
import { Shell } from './shell.ts';
import { type LaunchRequest, localHost } from './types.ts';

const claimSeconds = 60;

interface Claimed {
  /** See shell/record.sh. */
  record: string;
  words: string[];
  env: NodeJS.ProcessEnv;
}

async function claim(config: LaunchConfig, request: LaunchRequest): Promise<Claimed> {
  const env = { ...ownEnvironment(), ...request.env };
  if (!env.HADOOP_CONF_DIR && config.confDir) env.HADOOP_CONF_DIR = config.confDir;
  const call = callScript(config, 'wb_attach', checkedTag(request.tag), nonce(), process.pid);
  const shell = new Shell(localHost, localChannel({ cwd: request.cwd, env }), claimSeconds);
  const reply = await shell.call(requestScript(config, request) + call, claimSeconds).finally(() => shell.close());
  const [record, hadoopConf, yarnConf, ...words] = outputOf(localHost, reply).toString().split('\0').slice(0, -1);
  if (!record) throw new Error(`attempt ${request.tag} was cancelled or has already been started`);
  if (hadoopConf) env.HADOOP_CONF_DIR = hadoopConf;
  if (yarnConf) env.YARN_CONF_DIR = yarnConf;
  return { record, words, env: { ...env, WARPBEAM_TAG: request.tag } };
}

/** The status that a shell would give. */
function statusOf(driver: ChildProcess): Promise<number> {
  return new Promise((resolve) => {
    driver.on('exit', (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)));
    driver.on('error', (error: NodeJS.ErrnoException) => {
      const missing = error.code === 'ENOENT';
      console.error(`warpbeam: ${driver.spawnfile}: ${missing ? 'command not found' : error.message}`);
      resolve(missing ? 127 : 126);
    });
  });
}

function noteDriver(record: string, pid: number): void {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    appendFileSync(record, `driver ${pid} ${stat.slice(stat.lastIndexOf(') ') + 2).split(' ')[19]}\n`);
  } catch {
    // The driver is still found by the tag in its environment.
  }
}

async function run(config: LaunchConfig, request: LaunchRequest): Promise<number> {
  const { record, words, env } = await claim(config, request);
  const [command = '', ...args] = words;
  const recordFile = openSync(record, 'r+');
  try {
    const driver = spawn(command, args, { cwd: request.cwd, env, stdio: 'inherit' });
    if (driver.pid) noteDriver(record, driver.pid);
    if (driver.pid && existsSync(`${record}.stop`)) driver.kill();
    const status = await statusOf(driver);
    writeSync(recordFile, String(status).padEnd(3), 0);
    return status;
  } finally {
    closeSync(recordFile);
  }
}

/**
 * Runs an attempt as a child of this process, with its streams, environment and directory. `inspect` and `stop` reach
 * it on the local host. The caller handles its own signals, and must outlive the driver for the status to be recorded.
 */
export function runAttached(config: LaunchConfig, request: LaunchRequest): { exited: Promise<number> } {
  return { exited: run(config, request) };
}
