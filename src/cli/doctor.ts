import type { Command } from 'commander';
import { loadConfig } from '../config/load.ts';
import { examineCluster } from '../doctor/cluster.ts';
import { examineEdgeNode } from '../doctor/edge-node.ts';
import { examineState } from '../doctor/state.ts';
import { launchHosts } from '../launch/launcher.ts';
import { formatTable } from '../report/format.ts';
import { type CommonOptions, printResult } from './command.ts';

export function define(command: Command): void {
  command.action(async (options: CommonOptions) => {
    const config = loadConfig(options.config);
    const state = await examineState(config.stateDir);
    const edgeNodes = launchHosts(config.launch).map((host) => examineEdgeNode(config.launch, host));
    const checks = [state, ...(await Promise.all([...edgeNodes, examineCluster(config)])).flat()];
    const ok = checks.every(({ status }) => status !== 'failed');
    const rows = checks.map(({ status, check, detail }) => [status, check, detail]);
    printResult(
      options,
      { ok, config: config.file ?? null, checks },
      () =>
        `Config: ${config.file ?? 'none found, using the defaults'}\n\n${formatTable(['status', 'check', 'detail'], rows)}`,
    );
    if (!ok) process.exitCode = 1;
  });
}
