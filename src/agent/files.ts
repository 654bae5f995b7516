import { UnreachableError } from '../errors.ts';
import type { Launcher } from '../launch/types.ts';

/** Which of these paths or globs do not exist, by one `hadoop fs` call. Any other failure throws: it proves nothing. */
export async function missingPaths(launcher: Launcher, host: string, paths: string[]): Promise<Set<string>> {
  const { code, stderr } = await launcher.runTool(host, ['hadoop', 'fs', '-ls', '-d', '--', ...paths]);
  const complaints = stderr.split('\n').filter((line) => /^-?ls: /.test(line));
  const missing = complaints.map((line) => /^ls: `(.*)': No such file or directory$/.exec(line)?.[1]);
  const found = new Set(paths.filter((path) => missing.includes(path)));
  const understood = missing.every((path) => path !== undefined && found.has(path)) && (code === 0 || found.size > 0);
  if (!understood) throw new UnreachableError(`hadoop fs -ls failed: ${complaints[0] ?? stderr.trim().slice(-300)}`);
  return found;
}
