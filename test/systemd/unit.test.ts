import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot } from '../support/cli.ts';

const file = join(projectRoot, 'systemd/warpbeam.service');
const unit = Object.fromEntries(
  [...readFileSync(file, 'utf8').matchAll(/^(\w+)=(.*)$/gm)].map((line) => line.slice(1)),
);

test('systemd finds nothing wrong with the unit', () => {
  const { status, stderr } = spawnSync('systemd-analyze', ['verify', file], { encoding: 'utf8' });
  expect([status, stderr]).toEqual([0, '']);
});

test('stopping the unit neither kills drivers nor takes their files away', () => {
  expect(unit).toMatchObject({ KillMode: 'process', OOMPolicy: 'continue', PrivateTmp: 'no' });
  for (const name of ['DynamicUser', 'RuntimeDirectory', 'TemporaryFileSystem', 'RemoveIPC', 'PrivatePIDs']) {
    expect(unit).not.toHaveProperty(name);
  }
});

test('it is unprivileged, yet leaves drivers what they need', () => {
  expect(unit).toMatchObject({
    User: 'warpbeam',
    NoNewPrivileges: 'yes',
    CapabilityBoundingSet: '',
    ProtectSystem: 'full',
  });
  for (const name of ['ProcSubset', 'MemoryDenyWriteExecute', 'UMask']) expect(unit).not.toHaveProperty(name);
});
