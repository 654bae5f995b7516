import type { Command } from 'commander';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { join as shellLine } from 'shlex';
import { InputError } from '../errors.ts';
import { packagePath } from '../package-path.ts';
import { type CommonOptions, printResult } from './command.ts';
import { openWorkspace } from './workspace.ts';

/** The subcommand of each program that submits a job. */
const submitting = { hadoop: 'jar', yarn: 'jar', mapred: 'streaming' };
/** Marks a directory of shims, so that one shim never takes another for the real program. */
const marker = '.warpbeam-shims';

export function define(command: Command): void {
  command
    .argument('[directory]', 'where to write them; in the state directory by default')
    .addHelpText('after', '\nIt prints the directory: export PATH="$(warpbeam shim):$PATH"')
    .action((given: string | undefined, options: CommonOptions) => {
      const { config } = openWorkspace(options);
      const directory = resolve(given ?? join(config.stateDir, 'shims'));
      const real =
        !existsSync(join(directory, marker)) &&
        Object.keys(submitting).find((name) => existsSync(join(directory, name)));
      if (real) throw new InputError(`${directory} already has a ${real} command; choose a directory of its own`);

      mkdirSync(directory, { recursive: true });
      writeFileSync(join(directory, marker), '');
      const warpbeam = [
        process.execPath,
        packagePath('dist/warpbeam.js'),
        ...(config.file ? ['--config', config.file] : []),
      ];
      const body = readFileSync(packagePath('src/cli/shim.sh'), 'utf8');
      for (const [program, subcommand] of Object.entries(submitting)) {
        const settings = `program=${program} subcommand=${subcommand} marker=${marker} warpbeam=(${shellLine(warpbeam)})`;
        // Another script may be running the old file.
        const partial = join(directory, `.${program}.${process.pid}`);
        writeFileSync(partial, `#!/usr/bin/env bash\n${settings}\n${body}`, { mode: 0o755 });
        renameSync(partial, join(directory, program));
      }
      printResult(options, { directory }, () => directory);
    });
}
