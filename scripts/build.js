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

// One script and one style sheet serve the live page and every HTML file.
await build({
  entryPoints: { app: 'src/web/browser/main.tsx', index: 'src/web/browser/index.html' },
  outdir: 'dist/browser',
  bundle: true,
  minify: true,
  target: 'es2020',
  loader: { '.html': 'copy' },
  banner: { js: '/*! Includes Apache ECharts (Apache-2.0), ZRender (BSD-3-Clause) and Preact (MIT). */' },
});
