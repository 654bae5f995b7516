import { setTimeout as sleep } from 'node:timers/promises';
import type { LaunchConfig } from '../config/types.ts';
import { createLauncher } from '../launch/launcher.ts';
import { nonce } from '../launch/script.ts';
import type { DriverState, Launcher, ToolResult } from '../launch/types.ts';
import { examine, type Finding, Warning } from './finding.ts';

type Hadoop = (args: string[], overlay?: Record<string, string>) => Promise<ToolResult>;

const launchPolls = 300;

/** The last line that is not part of a Java stack trace. */
function complaint({ stderr, code }: ToolResult): string {
  return stderr.split('\n').findLast((line) => /^\S/.test(line)) ?? `exit status ${code}`;
}

/** Hangs up on a real attempt, since some sites kill whatever a login leaves behind. */
async function checkLaunch(config: LaunchConfig, launcher: Launcher, host: string): Promise<string> {
  const tag = `doctor-${nonce()}`;
  const first = createLauncher(config);
  await first
    .launch(host, { tag, step: { kind: 'shell', script: 'sleep 1' }, env: {}, overlay: {} })
    .finally(() => first.close());
  let state: DriverState | undefined = { kind: 'running' };
  for (let polls = 0; state?.kind === 'running' && polls < launchPolls; polls++) {
    await sleep(100);
    state = (await launcher.inspect(host, [tag])).get(tag)?.state;
  }
  const { bytes } = await launcher.readLog(host, tag, 'stderr', -300);
  await launcher.remove(host, [tag]);
  if (state?.kind !== 'exited' || state.code > 128) {
    throw new Error(
      'a detached command did not outlive its connection; run `loginctl enable-linger` for the launch user',
    );
  }
  if (state.code !== 0) throw new Error(`\`sleep 1\` failed (${bytes.toString().trim()}); check PATH in launch.env`);
  return `a detached command outlived its connection in ${config.runDir}`;
}

async function checkCommand(hadoop: Hadoop): Promise<string> {
  const result = await hadoop(['version']);
  if (result.code === 0) return result.stdout.split('\n').find((line) => line.startsWith('Hadoop')) ?? 'found';
  throw new Error(
    `${complaint(result)}; a launch reads no login profile, so set launch.hadoop to the full path, ` +
      'and JAVA_HOME in launch.env or launch.env_file',
  );
}

/** Hadoop's own answer, so that wrappers, includes and final properties all count. */
function askSetting(hadoop: Hadoop, name: string, overlay: Record<string, string>): Promise<ToolResult> {
  return hadoop(['org.apache.hadoop.hdfs.tools.GetConf', '-confKey', name], overlay);
}

const lastLine = ({ stdout }: ToolResult): string => stdout.trim().split('\n').at(-1) ?? '';

async function checkFramework(hadoop: Hadoop): Promise<string> {
  const result = await askSetting(hadoop, 'mapreduce.framework.name', { 'mapreduce.job.tags': 'warpbeam-doctor' });
  if (result.code !== 0) throw new Warning(`Hadoop could not be asked: ${complaint(result)}`);
  if (lastLine(result).startsWith('yarn')) return 'jobs run on YARN';
  throw new Error(
    `mapreduce.framework.name is ${lastLine(result)}, so jobs would run on the edge node itself; ` +
      "set launch.conf_dir to the directory of the cluster's mapred-site.xml",
  );
}

async function checkOverlay(hadoop: Hadoop): Promise<string> {
  const overlay = { 'mapreduce.job.tags': 'warpbeam-doctor-${mapreduce.job.reduces}', 'mapreduce.job.reduces': '17' };
  const seen = lastLine(await askSetting(hadoop, 'mapreduce.job.tags', overlay));
  if (seen === 'warpbeam-doctor-17') return 'tags and reducer counts reach Hadoop';
  if (seen.startsWith('warpbeam-doctor')) {
    throw new Warning('the site makes mapreduce.job.reduces final; give tuned jobs `inject: args`');
  }
  throw new Warning(
    'settings in a HADOOP_CONF_DIR overlay do not reach Hadoop; set launch.conf_dir, or, if a wrapper resets that ' +
      'variable, give jobs that use ToolRunner `inject: args`',
  );
}

async function checkFileSystem(hadoop: Hadoop): Promise<string> {
  const result = await hadoop(['fs', '-ls', '-d', '/']);
  if (result.code === 0) return 'the default file system answers';
  throw new Error(`${complaint(result)}; check that the NameNode is up and, with Kerberos, set launch.kerberos`);
}

export async function examineEdgeNode(config: LaunchConfig, host: string): Promise<Finding[]> {
  const launcher = createLauncher(config);
  const hadoop: Hadoop = (args, overlay) => launcher.runTool(host, ['hadoop', ...args], overlay);
  try {
    const launch = await examine(`${host} launch`, () => checkLaunch(config, launcher, host));
    if (launch.status === 'failed') return [launch];
    const command = await examine(`${host} hadoop`, () => checkCommand(hadoop));
    if (command.status === 'failed') return [launch, command];
    const rest = await Promise.all([
      examine(`${host} framework`, () => checkFramework(hadoop)),
      examine(`${host} overlay`, () => checkOverlay(hadoop)),
      examine(`${host} HDFS`, () => checkFileSystem(hadoop)),
    ]);
    return [launch, command, ...rest];
  } finally {
    launcher.close();
  }
}
