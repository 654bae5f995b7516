import { chmodSync } from 'node:fs';
import nock from 'nock';
import { expect, onTestFinished, test } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { examineCluster } from '../../src/doctor/cluster.ts';
import { scratchDirectory, warpbeam } from '../support/cli.ts';
import { freePort } from '../support/sshd.ts';

async function doctor(hadoopScript?: string) {
  const dead = `http://127.0.0.1:${await freePort()}`;
  const cwd = scratchDirectory({
    'warpbeam.yaml': `state_dir: state
hadoop: { resource_managers: ['${dead}'], job_history: '${dead}' }
launch: { hadoop: ./hadoop }`,
    ...(hadoopScript && { hadoop: `#!/bin/sh\n${hadoopScript}` }),
  });
  if (hadoopScript) chmodSync(`${cwd}/hadoop`, 0o755);
  const { code, stdout } = await warpbeam(['doctor', '--json'], { cwd, env: { HOME: cwd } });
  const checks = JSON.parse(stdout).checks.map(({ check, status, detail }) => [check, `${status}: ${detail}`]);
  return { code, ...Object.fromEntries(checks) };
}

test('names a missing hadoop and dead servers, of which JobHistory is only a warning', async () => {
  expect(await doctor()).toEqual({
    code: 1,
    'state directory': expect.stringContaining('free'),
    'local launch': expect.stringMatching(/^ok/),
    'local hadoop': expect.stringMatching(/^failed.*launch\.hadoop/),
    ResourceManager: expect.stringMatching(/^failed.*127\.0\.0\.1/),
    JobHistory: expect.stringMatching(/^warning.*jobs still run/),
  });
});

test('names local mode, an overlay that is ignored and a dead NameNode', async () => {
  const script = `case $* in
    version) echo Hadoop 3 ;; *framework.name) echo local ;; fs*) echo 'ls: Connection refused' >&2; exit 1 ;; *) exit 255 ;;
  esac`;
  expect(await doctor(script)).toMatchObject({
    'local framework': expect.stringMatching(/^failed.*launch\.conf_dir/),
    'local overlay': expect.stringMatching(/^warning.*inject: args/),
    'local HDFS': expect.stringMatching(/^failed: ls: Connection refused/),
  });
});

test('warns of a queue that runs one job at a time', async () => {
  const url = `http://127.0.0.1:${await freePort()}`;
  onTestFinished(() => nock.cleanAll());
  const resource = { memory: 2048, vCores: 1 };
  const queue = {
    queueName: 'default',
    absoluteCapacity: 100,
    absoluteMaxCapacity: 100,
    userLimitFactor: 1,
    AMResourceLimit: resource,
  };
  const replies = {
    info: { clusterInfo: { startedOn: 1, resourceManagerVersion: '3.4.2' } },
    metrics: { clusterMetrics: { totalMB: 16384, activeNodes: 1 } },
    nodes: { nodes: { node: [{ state: 'RUNNING', availMemoryMB: 16384 }] } },
    scheduler: {
      scheduler: { schedulerInfo: { type: 'capacityScheduler', queueName: 'root', queues: { queue: [queue] } } },
    },
  };
  for (const [path, reply] of Object.entries(replies))
    nock(url).get(`/ws/v1/cluster/${path}`).query(true).reply(200, reply);
  nock(url).persist().get('/conf').query(true).reply(403);
  const home = scratchDirectory({
    'warpbeam.yaml': `state_dir: state\nhadoop: { conf_dir: ., resource_managers: '${url}' }`,
  });
  expect((await examineCluster(loadConfig(`${home}/warpbeam.yaml`)))[1]).toEqual({
    check: 'queue',
    status: 'warning',
    detail: expect.stringMatching(/16 GiB but runs one job at a time.*maximum-am-resource-percent/),
  });
});
