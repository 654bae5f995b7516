import { dirname, join } from 'node:path';
import type * as z from 'zod';
import { readText } from '../input/text.ts';
import { parseYaml } from '../input/yaml.ts';
import { expandPath, findConfigFile, thisUser } from './paths.ts';
import { configFields } from './schema.ts';
import { toSshConfig } from './ssh.ts';
import type { Config, HadoopConfig, LaunchConfig } from './types.ts';

type Typed = z.output<typeof configFields>;
type LocalPath = (path: string) => string;

export function loadConfig(given?: string): Config {
  const file = findConfigFile(given);
  const typed = parseYaml(file ? readText(file) : '', file ?? 'defaults', configFields);
  const localPath: LocalPath = (path) => expandPath(path, file && dirname(file));
  const { agent, web, retention } = typed;
  const stateDir = localPath(typed.state_dir);
  const launch = toLaunch(typed.launch, localPath);
  return {
    file,
    stateDir,
    spoolDir: localPath(typed.spool_dir ?? join(stateDir, 'spool')),
    batches: typed.batches?.map(localPath) ?? [],
    hadoop: toHadoop(typed.hadoop, launch, localPath),
    launch,
    policies: typed.policies ?? [],
    notify: (typed.notify ?? []).map((notifier) =>
      'command' in notifier
        ? { ...notifier, command: notifier.command.map((word, index) => (index ? word : programPath(word, localPath))) }
        : notifier,
    ),
    agent: {
      pollSeconds: agent.poll,
      gatherSeconds: agent.gather,
      maxWaitSeconds: agent.max_wait,
      startGraceSeconds: agent.start_grace,
    },
    web: { enabled: web.enabled, host: web.host, port: web.port, allowedHosts: web.allowed_hosts ?? [] },
    log: typed.log,
    retention: { logsSeconds: retention.logs, historySeconds: retention.history },
  };
}

/** A bare name is left for PATH. */
function programPath(program: string, localPath: LocalPath): string {
  return program.includes('/') ? localPath(program) : program;
}

function toLaunch(typed: Typed['launch'], localPath: LocalPath): LaunchConfig {
  const edgePath: LocalPath = typed.ssh ? (path) => path : localPath;
  return {
    ssh: typed.ssh && toSshConfig(typed.ssh, localPath),
    hadoop: typed.hadoop && programPath(typed.hadoop, edgePath),
    confDir: typed.conf_dir && edgePath(typed.conf_dir),
    envFile: typed.env_file && edgePath(typed.env_file),
    env: typed.env ?? {},
    runDir: typed.run_dir.replace(/^~\/+/, ''),
    kerberos: typed.kerberos && { ...typed.kerberos, keytab: edgePath(typed.kerberos.keytab) },
    maxRunning: typed.max_running,
  };
}

function toHadoop(typed: Typed['hadoop'], launch: LaunchConfig, localPath: LocalPath): HadoopConfig {
  const login: HadoopConfig['kerberos'] = typed.kerberos === true ? {} : typed.kerberos || undefined;
  const principal = launch.kerberos?.principal ?? login?.principal;
  const launchConfDir = launch.ssh ? undefined : launch.confDir;
  return {
    confDir: typed.conf_dir ? localPath(typed.conf_dir) : (launchConfDir ?? (process.env.HADOOP_CONF_DIR || undefined)),
    resourceManagers: typed.resource_managers ?? [],
    jobHistory: typed.job_history,
    user: typed.user ?? principal?.split(/[/@]/)[0] ?? launch.env.HADOOP_USER_NAME ?? launch.ssh?.user ?? thisUser(),
    queue: typed.queue,
    caFile: typed.ca_file && localPath(typed.ca_file),
    kerberos: login && { principal: login.principal, keytab: login.keytab && localPath(login.keytab) },
    countVcores: typed.count_vcores,
    timeoutSeconds: typed.timeout,
  };
}
