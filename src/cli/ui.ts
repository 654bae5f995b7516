import type { Command } from 'commander';
import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/types.ts';
import { readLink } from '../web/link.ts';
import { type CommonOptions, printResult } from './command.ts';

export function define(command: Command): void {
  command.action((options: CommonOptions) => {
    const config = loadConfig(options.config);
    const link = readLink(config.stateDir);
    if (!link) throw new Error(`no page is being served; ${whatToDo(config)}`);
    // A browser sends nothing after the # to any server or proxy.
    const url = `${link.url}#token=${link.token}`;
    printResult(options, { url, token: link.token }, () => url);
    const { host, hostname, port } = new URL(link.url);
    if (process.stdout.isTTY && !options.json && hostname === '127.0.0.1') {
      console.error(`From another machine, first run: ssh -L ${port}:${host} THIS-HOST`);
    }
  });
}

function whatToDo({ web }: Config): string {
  if (!web.enabled) return 'set web.enabled to true in the config, and restart the agent';
  return `start \`warpbeam agent\`, or see in its log why it could not listen on port ${web.port}`;
}
