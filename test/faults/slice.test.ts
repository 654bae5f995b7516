import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';

test('a short seeded slice of faults starts nothing twice, loses nothing and kills nothing foreign', async () => {
  const { stdout, stderr } = await new Promise((finish) =>
    execFile(join(import.meta.dirname, 'run.sh'), ['--faults', '40', '--seed', '1', '--json'], (_, stdout, stderr) =>
      finish({ stdout, stderr }),
    ),
  );
  expect(stdout, stderr).not.toBe('');
  const { faults, outcomes, violations } = JSON.parse(stdout);
  expect(Object.values(violations).flat(), stderr).toEqual([]);
  expect(faults).toBeGreaterThanOrEqual(40);
  expect(outcomes.succeeded).toBeGreaterThan(0);
}, 300_000);
