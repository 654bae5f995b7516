import { build } from 'esbuild';
import { rmSync } from 'node:fs';

rmSync('dist', { recursive: true, force: true });

// Splitting keeps each command's code, and its libraries, unloaded until that command runs.
await build({
  entryPoints: { warpbeam: 'src/cli/main.ts', 'plan-worker': 'src/agent/plan-worker.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
});
