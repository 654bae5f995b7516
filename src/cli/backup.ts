import type { Command } from 'commander';
import { resolve } from 'node:path';
import { backUp } from '../store/backup.ts';
import { type CommonOptions, printResult } from './command.ts';
import { openWorkspace } from './workspace.ts';

export function define(command: Command): void {
  command.argument('<file>', 'a new file').action((name: string, options: CommonOptions) => {
    const file = resolve(name);
    backUp(openWorkspace(options).db, file);
    printResult(options, { file }, () => `copied the store to ${file}`);
  });
}
