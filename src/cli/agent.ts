import type { Command } from 'commander';
import { setFlagsFromString } from 'node:v8';
import { connect } from '../agent/connect.ts';
import { runDaemon } from '../agent/daemon.ts';
import { createLog } from '../agent/log.ts';
import { takeAgentLock } from '../store/agent-lock.ts';
import type { CommonOptions } from './command.ts';
import { openWorkspace } from './workspace.ts';

export function define(command: Command): void {
  command.action(async (options: CommonOptions) => {
    const { db, config } = openWorkspace(options);
    if (!takeAgentLock(config.stateDir)) {
      throw new Error(`another agent, or a \`warpbeam run\` doing its work, already owns ${config.stateDir}`);
    }
    // On a large machine V8 lets a heap grow to four times what is live. An edge node's memory is for the drivers.
    setFlagsFromString('--heap-growing-percent=20');
    await runDaemon(connect(db, config), createLog(config, options.json ? 'json' : 'readable'));
  });
}
