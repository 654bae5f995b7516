import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const packageRoot = dirname(createRequire(import.meta.url).resolve('warpbeam/package.json'));

/** A file that ships with warpbeam, wherever it is installed. */
export function packagePath(relativePath: string): string {
  return join(packageRoot, relativePath);
}
