import type { Command } from 'commander';
import { importScript } from '../batch/import/import-script.ts';
import type { Remark } from '../batch/import/remarks.ts';
import { readText } from '../input/text.ts';
import { printable } from '../report/format.ts';
import { printResult, type CommonOptions } from './command.ts';

function remarkLine(file: string, { lines, message }: Remark): string {
  const [first, ...others] = lines.map(({ from, to }) => (to > from ? `${from}-${to}` : String(from)));
  return printable(`${file}:${first}: ${message}${others.length ? ` (also ${others.join(', ')})` : ''}`);
}

export function define(command: Command): void {
  command
    .argument('<script>', 'a sh or bash script; it is read, never run')
    .argument('[args...]', "the script's own arguments, which may hold placeholders such as {date-1d}")
    .option('--drop-logs', 'leave out messages and redirections to log files; warpbeam keeps the output of each job')
    .action((file: string, args: string[], options: CommonOptions & { dropLogs?: boolean }) => {
      const start = { args, directory: process.cwd(), env: process.env };
      const imported = importScript(readText(file), file, { ...start, dropLogs: options.dropLogs ?? false });
      printResult(options, imported, () => imported.batch.replace(/\n$/, ''));
      for (const remark of imported.remarks) console.error(remarkLine(file, remark));
    });
}
