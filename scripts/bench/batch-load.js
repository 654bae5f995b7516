// Times `warpbeam check` on a batch of 10,000 jobs, start-up included. Run `npm run build` first.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const command = join(import.meta.dirname, '../../dist/warpbeam.js');
const cwd = mkdtempSync(join(tmpdir(), 'warpbeam-bench-'));
const jobs = Array.from({ length: 10_000 }, (_, n) => `  j${n}: hadoop jar etl.jar Main /in/{date} /out/${n}/{date}`);
writeFileSync(join(cwd, 'batch.yaml'), ['jobs:', ...jobs].join('\n'));
writeFileSync(join(cwd, 'warpbeam.yaml'), '');

const seconds = Array.from({ length: 5 }, () => {
  const start = performance.now();
  execFileSync(process.execPath, [command, 'check', 'batch.yaml'], { cwd });
  return (performance.now() - start) / 1000;
}).sort((a, b) => a - b);
rmSync(cwd, { recursive: true });
console.log(`10,000 jobs checked in ${seconds[2].toFixed(2)} s (median of 5)`);
