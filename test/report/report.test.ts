import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { split } from 'shlex';
import { describe, expect, it } from 'vitest';
import { nextCommands } from '../../src/report/next-commands.ts';
import { nightAsText } from '../../src/report/night-text.ts';
import { readNight } from '../../src/report/night.ts';
import { findingsOf } from '../../src/report/wording.ts';
import { historyId } from '../../src/store/attempts.ts';
import { insertRow } from '../../src/store/database.ts';
import { raiseEvent } from '../../src/store/events.ts';
import { updateRun } from '../../src/store/runs.ts';
import { planJob, queueRun, recordAttempt, scratchStore } from '../support/night.ts';

const [minute, hour, day] = [60_000, 3_600_000, 86_400_000];
const tonight = Date.parse('2025-03-14T01:00:00Z');

function runOne(db, run, startedAt, outcome = {}) {
  recordAttempt(db, queueRun(db, { slow: {} }, run).ids.slow, { startedAt, seconds: 60, ...outcome });
}

function badNight() {
  const store = scratchStore();
  const { db } = store;
  runOne(db, { date: '2025-03-12' }, tonight - 2 * day);
  runOne(db, { date: '2025-03-13' }, tonight - day);
  const jobs = { slow: { deadlineAt: tonight + minute }, '<b>bad': {}, next: { after: ['<b>bad'] }, gone: {} };
  const { runId, ids } = queueRun(db, jobs);
  planJob(db, ids.slow, tonight, 70);
  recordAttempt(db, ids.slow, { startedAt: tonight, seconds: 300, note: 'its driver used 1 reducer' });
  recordAttempt(db, ids.gone, { startedAt: tonight, seconds: 9, state: 'lost', reason: 'the driver is gone' });
  const reason = 'the driver exited 1 \u001b[2J</script>';
  recordAttempt(db, ids['<b>bad'], { startedAt: tonight, seconds: 400, state: 'failed', reason });
  const listed = { listedMakespanSeconds: 400, listedMeanCompletionSeconds: 100 };
  updateRun(db, runId, {
    forecast: { plannedAt: tonight, makespanSeconds: 300, meanCompletionSeconds: 110, ...listed },
  });
  return store;
}

describe('warpbeam report', () => {
  it('says what went wrong, why, and what to type', async () => {
    const { code, stdout } = await badNight().cli('report');
    expect(code).toBe(0);
    expect(stdout).toMatchInlineSnapshot(`
      "1 of 4 jobs succeeded, 1 failed, 1 lost, 1 blocked; 0 of 1 deadline met. Times are in UTC.

      Nothing has run since 2025-03-14 01:06:40.

      nightly for 2025-03-14: 1 succeeded, 1 failed, 1 lost, 1 blocked
        01:00:00 to 01:06:40, took 6m 40s, predicted 5m 00s
        Estimate, against the listed order, untuned: the batch ends 1m 40s (25%) sooner and the average job 10s (10%) later.

      Failed
        nightly/<b>bad (failed)
          the driver exited 1  [2J</script>
          $ warpbeam logs 'nightly/<b>bad' --date 2025-03-14
          $ warpbeam rerun nightly --failed --date 2025-03-14
        nightly/gone (lost)
          the driver is gone
          $ warpbeam logs nightly/gone --date 2025-03-14
          $ warpbeam mark nightly/gone succeeded --date 2025-03-14
          $ warpbeam mark nightly/gone failed --date 2025-03-14

      Blocked
        nightly/next: comes after nightly/<b>bad

      Deadlines
        nightly/slow: due 01:01:00, missed: 4m 00s late

      Unusually slow
        nightly/slow: took 5m 00s, usually 1m 00s

      Not as asked
        nightly/slow: its driver used 1 reducer

      Predicted against actual
        JOB     STATE      STARTED   ENDED     TOOK    PREDICTED  USUAL   REDUCERS
        slow    succeeded  01:00:00  01:05:00  5m 00s  1m 10s     1m 00s  -
        <b>bad  failed     01:00:00  01:06:40  6m 40s  -          -       -
        gone    lost       01:00:00  01:00:09  9s      -          -       -
      "
    `);
  });

  it('gives the same as JSON, and as a file that needs neither scripts nor a network', async () => {
    const { cli, directory } = badNight();
    const report = JSON.parse((await cli('report', 'nightly', '--json', '--html', 'night.html')).stdout);
    expect(report.failures.map(({ job, state }) => [job, state])).toEqual([
      ['nightly/<b>bad', 'failed'],
      ['nightly/gone', 'lost'],
    ]);
    expect(report.slow).toMatchObject([{ job: 'nightly/slow' }]);

    const mailed = readFileSync(join(directory, 'night.html'), 'utf8').replace(/<script.*?<\/script>/gs, '');
    for (const words of ['nightly/&lt;b>bad', 'rerun nightly --failed', 'usually 1m 00s', 'Estimate', '+329%']) {
      expect(mailed).toContain(words);
    }
    expect(mailed).not.toMatch(/<b>bad|<\/script|src=|href=|url\(|<button|<input/);
  });

  it('refuses an unknown batch, a date with no run, and a file that it cannot write', async () => {
    const { cli } = badNight();
    const refusal = (words) => ({ code: 2, stderr: expect.stringContaining(words) });
    expect(await cli('report', 'nighty')).toMatchObject(refusal('did you mean "nightly"?'));
    expect(await cli('report', '--date', '2025-01-01')).toMatchObject(refusal('the latest dates are 2025-03-14, '));
    expect(await cli('report', '--html', 'missing/night.html')).toMatchObject(refusal('give --html another path'));
  });
});

describe('which runs make a night', () => {
  const shown = (db, filter = {}) =>
    readNight(db, filter, tonight + 8 * hour).runs.map(({ batch, date, counts }) => [batch, date, counts]);

  it('takes the latest run of each batch, and all single commands together', () => {
    const { db } = scratchStore();
    runOne(db, { batch: 'weekly', date: '2025-03-09' }, tonight - 5 * day);
    runOne(db, { date: '2025-03-13' }, tonight - day);
    runOne(db, {}, tonight, { state: 'failed' });
    runOne(db, {}, tonight + hour);
    for (const state of ['failed', 'succeeded']) runOne(db, { batch: 'commands', kind: 'command' }, tonight, { state });
    runOne(db, { batch: 'calibrate.nightly.slow', kind: 'calibration' }, tonight);
    expect(shown(db)).toEqual([
      ['nightly', '2025-03-14', { succeeded: 1 }],
      ['commands', '2025-03-14', { failed: 1, succeeded: 1 }],
    ]);
    expect(shown(db, { batch: 'weekly' })).toEqual([['weekly', '2025-03-09', { succeeded: 1 }]]);
    expect(shown(db, { date: '2025-03-13' })).toEqual([['nightly', '2025-03-13', { succeeded: 1 }]]);
  });

  it('does not let a later schedule slot hide a failed one', () => {
    const { db } = scratchStore();
    for (const state of ['succeeded', 'failed', 'succeeded']) runOne(db, { kind: 'scheduled' }, tonight, { state });
    expect(shown(db).map(([, , counts]) => counts)).toEqual([{ failed: 1 }, { succeeded: 1 }]);
  });

  it('does not pass off an old night as last night', () => {
    const { db } = scratchStore();
    runOne(db, {}, tonight);
    expect(readNight(db, {}, tonight + 8 * hour).warnings).toEqual([]);
    expect(readNight(db, {}, tonight + 3 * day).warnings).toEqual(['Nothing has run since 2025-03-14 01:01:00.']);
  });

  it('reports a batch that never started', () => {
    const { db } = scratchStore();
    raiseEvent(db, 'not-started', '1', 'nightly missed its slot', { run: { batch: 'nightly', date: '2025-03-14' } });
    expect(nightAsText(readNight(db, {}))).toMatch(/^Nothing has run.*nightly missed its slot$/s);
  });
});

it('claims no prediction and no saving for jobs never seen', () => {
  const { db } = scratchStore();
  const { runId, ids } = queueRun(db, { fresh: {} });
  planJob(db, ids.fresh, tonight, 60, { guessed: true });
  updateRun(db, runId, { forecast: { makespanSeconds: 60, listedMakespanSeconds: 90 } });
  recordAttempt(db, ids.fresh, { startedAt: tonight, seconds: 5 });
  const text = nightAsText(readNight(db, {}));
  expect(text).toContain('took 5s\n  1 job had no history to predict from.');
  expect(text).not.toMatch(/Estimate|1m 00s/);
});

describe('a night under way', () => {
  it('draws phases from JobHistory, from live progress, and from the plan', () => {
    const { db } = scratchStore();
    const at = (seconds) => tonight + seconds * 1000;
    const { ids } = queueRun(db, { next: { deadlineAt: at(150) }, live: {}, done: {} });
    const jobId = historyId(recordAttempt(db, ids.done, { startedAt: at(0), seconds: 50, application: {} }));
    const run = { firstTaskAt: at(10), lastMapAt: at(30), lastTaskAt: at(48), reduces: { tasks: 3 } };
    insertRow(db, 'past_runs', { jobId, lookupKey: '', finishedAt: at(50), run });
    const tasks = { maps: { total: 8, completed: 8 }, reduces: { total: 2, completed: 1 } };
    const progress = { stage: 'running', mapsEndedAt: at(70), ...tasks };
    recordAttempt(db, ids.live, { startedAt: at(20), progress, application: { state: 'running', launchedAt: at(25) } });
    planJob(db, ids.next, at(100), 100);

    const night = readNight(db, {}, at(90));
    const drawn = (spans) =>
      spans.map(({ kind, from, to }) => `${kind} ${(from - tonight) / 1000}-${(to - tonight) / 1000}`);
    expect(night.jobs.map((job) => [job.name, job.detail, ...drawn([...job.spans, ...job.expectedSpans])])).toEqual([
      ['done', undefined, 'overhead 0-50', 'maps 10-30', 'reduces 30-48'],
      ['live', 'maps 8/8, reducers 1/2', 'overhead 20-90', 'maps 25-70', 'reduces 70-90'],
      ['next', undefined, 'overhead 100-110', 'maps 110-160', 'reduces 160-200'],
    ]);
    expect(findingsOf(night).deadlines).toMatchObject([{ text: 'due 01:02:30, at risk: expected 50s late' }]);
  });
});

describe('suggested commands', () => {
  it('quote any name', () => {
    const { db } = scratchStore();
    const run = { id: 1, batch: 'b', date: '2025-03-14' };
    const property = fc.property(fc.string({ minLength: 1 }), (name) => {
      const [command] = nextCommands(db, { name, state: 'failed' }, run);
      expect(split(command).slice(0, 3)).toEqual(['warpbeam', 'logs', `b/${name}`]);
    });
    fc.assert(property, { seed: 8 });
  });

  it('reach the failed run, and not a later one of the same date', async () => {
    const { db, cli } = scratchStore();
    runOne(db, { kind: 'scheduled' }, tonight, { state: 'lost' });
    runOne(db, { kind: 'scheduled' }, tonight + hour);
    const [, markSucceeded] = readNight(db, {}).failures[0].nextCommands;
    expect(markSucceeded).toBe('warpbeam mark 1/slow succeeded');
    expect((await cli(...split(markSucceeded).slice(1))).code).toBe(0);
    expect(readNight(db, {}).failures).toEqual([]);
  });
});
