import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { startSshd } from '../support/sshd.ts';
import { startProxy } from '../support/tcp-proxy.ts';
import { Agent } from './agent.ts';
import { useRealCluster } from './real-cluster.ts';
import { startStandInCluster } from './stand-in-cluster.ts';

/** `speed` is how much faster the agent's back-offs and grace periods pass. */
const paces = {
  standIn: {
    jobs: 24,
    jobMs: 1500,
    timeoutSeconds: 2,
    backlog: 8,
    running: 32,
    gapMs: 500,
    speed: 20,
    settleMs: 90_000,
  },
  hadoop: {
    jobs: 6,
    jobMs: 5000,
    timeoutSeconds: 25,
    backlog: 0,
    running: 4,
    gapMs: 12_000,
    speed: 4,
    settleMs: 240_000,
  },
};

/** An agent, real sshd and a cluster, with a proxy on every link between them. */
export async function createWorld(home: string, onHadoop: boolean) {
  const pace = onHadoop ? paces.hadoop : paces.standIn;
  mkdirSync(join(home, 'locks'));
  writeFileSync(join(home, 'ledger'), '');
  const cluster = await (onHadoop ? useRealCluster(home) : startStandInCluster(home));
  const sshd = await startSshd(join(home, 'ssh'));
  const [ssh, resourceManager, jobHistory] = await Promise.all(
    [sshd.port, cluster.resourceManagerPort, cluster.jobHistoryPort].map(startProxy),
  );
  writeFileSync(sshd.path('known_hosts'), `[127.0.0.1]:${ssh.port} ${sshd.hostKey}\n`);
  const runDir = join(home, 'edge-disk/runs');
  const config = {
    state_dir: 'agent-disk/state',
    agent: { poll: '100ms', gather: '0s' },
    web: { enabled: false },
    hadoop: {
      conf_dir: cluster.confDir,
      resource_managers: `127.0.0.1:${resourceManager.port}`,
      job_history: `127.0.0.1:${jobHistory.port}`,
      timeout: '2s',
    },
    launch: {
      hadoop: resolve('test/faults/hadoop'),
      conf_dir: cluster.confDir,
      run_dir: runDir,
      max_running: pace.running,
      env: { ...cluster.env, FAULTS_HOME: home },
      ssh: {
        host: `127.0.0.1:${ssh.port}`,
        key_file: sshd.config.keyFile,
        known_hosts: sshd.config.knownHosts,
        timeout: '4s',
      },
    },
  };
  writeFileSync(join(home, 'warpbeam.yaml'), stringify(config));
  const agent = new Agent(home, pace.speed);
  const proxies = { ssh, resourceManager, jobHistory };

  async function close() {
    await agent.signal('SIGKILL');
    for (const proxy of Object.values(proxies)) proxy.close();
    await Promise.all([sshd.stop(), cluster.close()]);
  }
  return { home, runDir, pace, agent, sshd, cluster, proxies, struck: new Set<string>(), rivalsAdmitted: 0, close };
}

export type World = Awaited<ReturnType<typeof createWorld>>;
