import { execFileSync } from 'node:child_process';

export default function buildCommand() {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
}
