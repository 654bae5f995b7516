import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

export const projectRoot = resolve(import.meta.dirname, '../..');
export const warpbeamPath = join(projectRoot, 'dist/warpbeam.js');

/** Starts the built command. `output` fills as it prints; `done` resolves when it exits. */
export function startWarpbeam(args: string[], options: { cwd?: string; env?: object; input?: string } = {}) {
  const child = spawn(process.execPath, [warpbeamPath, ...args], {
    cwd: options.cwd,
    env: { ...process.env, ...options.env },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.on('error', () => {}).end(options.input);
  const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((finish) =>
    child.on('close', (code) => finish({ code, ...output })),
  );
  return { child, output, done };
}

export const warpbeam = (...call: Parameters<typeof startWarpbeam>) => startWarpbeam(...call).done;

/** A directory holding the given files, removed when the test ends. */
export function scratchDirectory(files: Record<string, string | Uint8Array> = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'warpbeam-test-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true, maxRetries: 5 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

export async function eventually<T>(probe: () => T | Promise<T>, what: string, timeoutMs = 60_000) {
  for (const end = Date.now() + timeoutMs; Date.now() < end; await sleep(100)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`timed out waiting for ${what}`);
}
