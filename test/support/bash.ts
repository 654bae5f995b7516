import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { importScript } from '../../src/batch/import/import-script.ts';
import { parseBatch } from '../../src/batch/load.ts';
import { resolveBatch } from '../../src/batch/resolve.ts';
import { scratchDirectory } from './cli.ts';

/** Records its directory, its `E_` variables and its arguments. It fails if one of them is `fail`. */
const recordingHadoop = `#!/bin/bash
line="[$PWD]"; for name in \${!E_@}; do line+=" $name=\${!name}"; done
printf -v words ' %q' "$@"; echo "$line$words" >> "$CALLS"
echo "out $1"; echo "err $1" >&2
[[ " $* " != *" fail "* ]]
`;

/** Runs a script under bash, and then the batch imported from it, in the same place and with the same stand-in. */
export function bashAndBatch() {
  const root = scratchDirectory({ 'bin/hadoop': recordingHadoop });
  chmodSync(join(root, 'bin/hadoop'), 0o755);
  const [work, calls, file] = ['work', 'calls', 'nightly.sh'].map((name) => join(root, name));
  const env = {
    PATH: `${root}/bin:/usr/bin:/bin`,
    HOME: work,
    CALLS: calls,
    OUTSIDE: 'from outside',
    TZ: process.env.TZ,
  };

  function observe(run: () => boolean) {
    rmSync(work, { recursive: true, force: true });
    mkdirSync(join(work, 'sub'), { recursive: true });
    rmSync(calls, { force: true });
    const succeeded = run();
    const names = readdirSync(work, { recursive: true, encoding: 'utf8' }).filter((name) =>
      statSync(join(work, name)).isFile(),
    );
    return {
      succeeded,
      calls: existsSync(calls) ? readFileSync(calls, 'utf8').split('\n').slice(0, -1) : [],
      files: Object.fromEntries(names.map((name) => [name, readFileSync(join(work, name), 'utf8')])),
    };
  }

  return (source: string, { args = [] as string[], dropLogs = false } = {}) => {
    writeFileSync(file, source);
    const imported = importScript(source, file, { args, dropLogs, directory: work, env });
    const { jobs } = resolveBatch(parseBatch(imported.batch, 'nightly.yaml'), [], { startAt: Date.now() });
    const bash = observe(() => spawnSync('bash', [file, ...args], { cwd: work, env }).status === 0);
    const batch = observe(() => {
      const done = new Set<string>();
      for (const { name, step, after, cwd = work, env: own } of jobs) {
        if (!after.every((earlier) => done.has(earlier))) continue;
        const [program, ...words] = step.kind === 'shell' ? ['/bin/bash', '-c', step.script] : step.words;
        if (spawnSync(program, words, { cwd, env: { ...env, ...own } }).status === 0) done.add(name);
      }
      return done.size === jobs.length;
    });
    return { bash, batch, jobs, imported };
  };
}
