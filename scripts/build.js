import { build } from 'esbuild';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

rmSync('dist', { recursive: true, force: true });

// Splitting keeps each command's code unloaded until that command runs. Libraries are bundled, since reading their
// hundreds of files took a third of a short command's time. Those with native parts cannot be.
const command = await build({
  entryPoints: { warpbeam: 'src/cli/main.ts', 'plan-worker': 'src/agent/plan-worker.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: ['better-sqlite3', 'ssh2'],
  banner: {
    js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
  },
  metafile: true,
});

// One script and one style sheet serve the live page and every HTML file.
const page = await build({
  entryPoints: { app: 'src/web/browser/main.tsx', index: 'src/web/browser/index.html' },
  outdir: 'dist/browser',
  bundle: true,
  minify: true,
  target: 'es2020',
  loader: { '.html': 'copy' },
  banner: { js: '/*! Includes Apache ECharts (Apache-2.0), ZRender (BSD-3-Clause) and Preact (MIT). */' },
  metafile: true,
});

const bundledPackages = new Set(
  [command, page]
    .flatMap(({ metafile }) => Object.keys(metafile.inputs))
    .flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
);
const notices = [...bundledPackages].sort().map((directory) => {
  const { name, version, license } = JSON.parse(readFileSync(`${directory}/package.json`, 'utf8'));
  const files = readdirSync(directory).filter((file) => /^(licen[cs]e|notice)([.-].*)?$/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(`${directory}/${file}`, 'utf8'))];
});
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices.flat().join('\n\n'));
