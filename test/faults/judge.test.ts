import { expect, test } from 'vitest';
import { judge } from './judge.ts';

const start = (tag, at, more = {}) => ({ job: 'a', tag, at, exit: { code: 0, at: at + 5 }, ...more });
const application = (tag, state, finishedAt) => ({ id: `id-${tag}`, name: `a@${tag}`, state, finishedAt });
const clean = {
  jobs: [{ name: 'a', kind: 'flaky' }],
  starts: [start('t1', 0, { exit: { code: 1, at: 5 } }), start('t2', 10)],
  applications: [application('t1', 'FAILED', 4), application('t2', 'SUCCEEDED', 14)],
  reported: new Map([['a', 'succeeded']]),
  struck: new Set(),
};
const [failed, done] = clean.applications;

test.each([
  [[], {}],
  [['startedTwice'], { applications: [application('t1', 'SUCCEEDED', 4), done] }],
  [['startedTwice'], { starts: [start('t2', 0), start('t2', 20)] }],
  [['aliveAtOnce'], { applications: [application('t1', 'FAILED', 11), done] }],
  [['aliveAtOnce'], { starts: [start('t2', 10, { overlapped: true })] }],
  [['falseSuccesses'], { applications: [failed, application('t2', 'FAILED', 14)] }],
  [['lostJobs'], { reported: new Map([['a', 'running']]) }],
  [['lostJobs'], { reported: new Map([['a', 'lost']]) }],
  [['lostJobs'], { starts: [], reported: new Map([['a', 'failed']]) }],
  [['foreignKills'], { applications: [failed, done, { id: 'x', name: 'foreign', state: 'KILLED' }] }],
  [['outOfOrder'], { jobs: [{ name: 'a', kind: 'flaky', after: 'b' }] }],
])('the judge finds %j in case %#', (expected, change) => {
  const found = Object.entries(judge({ ...clean, ...change })).filter(([, cases]) => cases.length > 0);
  expect(found.map(([name]) => name)).toEqual(expected);
});
