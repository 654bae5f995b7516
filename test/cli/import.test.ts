import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDirectory, warpbeam } from '../support/cli.ts';

const script = `#!/bin/bash
# The nightly load.
set -e
export HADOOP_OPTS=-Xmx1g
DAY=\${1:-$(date -d yesterday +%F)}
cd /opt/etl

# Start clean.
hadoop fs -rm -r -f /dw/clicks/$DAY
hadoop jar etl.jar com.example.ClicksJob \\
  /raw/clicks/$DAY /dw/clicks/$DAY &  # the slow one
hadoop jar etl.jar com.example.Users /raw/users /dw/users/$DAY &
wait
hadoop jar etl.jar com.example.Join 010 1.10 no /dw/joined/$DAY
`;

const batch = `# Imported from nightly.sh.
# The nightly load.

name: nightly
cwd: /opt/etl
env:
  HADOOP_OPTS: -Xmx1g
jobs:
  # Start clean.
  rm-clicks:
    shell: hadoop fs -rm -r -f /dw/clicks/{date-1d}

  # the slow one
  clicks:
    run: hadoop jar etl.jar com.example.ClicksJob /raw/clicks/{date-1d} /dw/clicks/{date-1d}
    after: [rm-clicks]

  users:
    run: hadoop jar etl.jar com.example.Users /raw/users /dw/users/{date-1d}
    after: [rm-clicks]

  join:
    run: hadoop jar etl.jar com.example.Join 010 1.10 no /dw/joined/{date-1d}
    after: [clicks, users]
`;

const importing = (source: string, ...args: string[]) =>
  warpbeam(['import', 'nightly.sh', ...args], { cwd: scratchDirectory({ 'nightly.sh': source }) });

test.each([
  ['as typed', script],
  ['saved on Windows', `\ufeff${script.replaceAll('\n', '\r\n')}`],
])('prints the batch, and its remarks by line: %s', async (_, source) => {
  const { code, stdout, stderr } = await importing(source);
  expect({ code, stdout }).toEqual({ code: 0, stdout: batch });
  expect(stderr).toMatch(/^nightly.sh:5: \$1 is taken to be unset.*\nnightly.sh:9: not a MapReduce job/);
});

test("takes the script's arguments, and gives JSON", async () => {
  const imported = JSON.parse((await importing(script, '{date-2d:%Y%m%d}', '--json')).stdout);
  expect(imported.batch).toContain('/dw/joined/{date-2d:%Y%m%d}');
  expect(imported).toMatchObject({ steps: 4, remarks: [{ lines: [{ from: 9, to: 9 }] }, {}] });
});

test('runs nothing', async () => {
  const cwd = scratchDirectory({ 'nightly.sh': 'A=$(touch ran)\ntouch ran `touch ran` > ran\n' });
  expect((await warpbeam(['import', 'nightly.sh'], { cwd })).code).toBe(0);
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
});

test.each([
  ['true\necho "open\n', /nightly.sh:2: .*bash -n/],
  ['#!/usr/bin/python3\nprint(1)\n', /nightly.sh:1: only sh and bash/],
  ['# nothing\nA=1\n', /runs no commands/],
  ['hadoop jar a.jar A \\ \n  /in /out\n', /nightly.sh:1: a space follows the \\/],
  ['for a in {1..200}; do for b in {1..200}; do touch $a; done; done', /over 20000 steps/],
])('refuses %j', async (source, message) => {
  expect(await importing(source)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});
