import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startStandInYarn } from '../support/stand-in-yarn.ts';
import type { Cluster } from './cluster.ts';

const day = 86_400;

export async function startStandInCluster(home: string): Promise<Cluster> {
  const yarn = await startStandInYarn();
  const directory = join(home, 'stand-in');
  mkdirSync(directory);
  copyFileSync('test/support/fake-hadoop.sh', join(directory, 'hadoop'));
  writeFileSync(join(directory, 'address'), yarn.url);
  for (const part of ['yarn', 'mapred']) writeFileSync(join(directory, `${part}-site.xml`), '<configuration/>');

  // Each differs from an attempt's own application in one way only: its user, its tag or its age.
  const foreign = [
    [{ user: 'someone-else' }, day],
    [{ tag: 'warpbeam-of-another-store-1' }, day],
    [{}, -20],
  ].map(([traits, startsIn]) =>
    Object.assign(yarn.submit({ name: 'foreign', seconds: day, ...traits }), {
      startedTime: Date.now() + startsIn * 1000,
    }),
  );
  writeFileSync(join(home, 'foreign-ids'), foreign.map(({ id }) => id).join(' '));

  const port = Number(new URL(yarn.url).port);
  return {
    resourceManagerPort: port,
    jobHistoryPort: port,
    confDir: directory,
    env: {},
    applications: async () =>
      yarn.apps.map(({ id, name, finalStatus, finishedTime }) => ({
        id,
        name,
        state: finishedTime ? finalStatus : 'RUNNING',
        finishedAt: finishedTime,
      })),
    async restart(server) {
      if (server === 'jobHistory') return;
      yarn.control.startedOn = Date.now();
      for (const app of yarn.apps.filter((each) => !foreign.includes(each))) {
        app.forgotten = true;
        yarn.end(app, 'FAILED');
      }
    },
    close: async () => yarn.close(),
  };
}
