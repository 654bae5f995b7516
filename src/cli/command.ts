import type { Command } from 'commander';

/** What each command's file exports: it adds arguments, options and an action to the command made for it. */
export interface CommandModule {
  define: (command: Command) => void;
}

/** Options that every command takes. */
export interface CommonOptions {
  json?: boolean;
  config?: string;
}

export function printResult(options: CommonOptions, data: unknown, asText: () => string): void {
  console.log(options.json ? JSON.stringify(data, null, 2) : asText());
}
