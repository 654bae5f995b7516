#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { readFileSync } from 'node:fs';
import { InputError, messageOf } from '../errors.ts';
import { packagePath } from '../package-path.ts';
import { commands } from './commands.ts';

const { version, description } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as {
  version: string;
  description: string;
};

const program = new Command('warpbeam').description(description).version(version).exitOverride();
program.option('--json', 'print the result as JSON').option('-c, --config <file>', 'the config file');
program.configureHelp({ showGlobalOptions: true });
program.hook('preAction', (_, command) => {
  for (const [name, value] of Object.entries(program.opts())) command.setOptionValue(name, value);
});

for (const [name, [summary, load]] of Object.entries(commands)) {
  const command = program.command(name).description(summary);
  if (process.argv.includes(name)) (await load()).define(command);
}

// A closed pipe, as in `warpbeam status | head`, is not a fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(`warpbeam: ${messageOf(error)}`);
    if (program.opts().json) console.log(JSON.stringify({ error: messageOf(error) }));
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}

// A request to a silent server must not keep a finished command alive.
process.stdout.write('', () => setTimeout(() => process.exit(), 500).unref());
