import { contenderNamed } from './contenders.js';

const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
const measures = { makespan: 'makespan', meanCompletion: 'mean completion', containerSeconds: 'container-seconds' };

function printTable(header, rows) {
  const lines = [header, header.map(() => '---'), ...rows].map((row) => row.map((cell) => String(cell ?? '')));
  const widths = header.map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  for (const line of lines) console.log(`| ${line.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
  console.log();
}

function groups(results, keyOf) {
  return [...new Set(results.map(keyOf))].map((key) => [key, results.filter((result) => keyOf(result) === key)]);
}

/** Tuning is reported night by night, and a night with no history apart from those with it. */
function rowName({ contender, repeat, plan }) {
  if (contenderNamed(contender).reducers === 'tuned') return `${contender}, night ${repeat}`;
  return plan?.jobs.some(({ basis }) => basis.startsWith('never seen')) ? `${contender}, no history` : contender;
}

const processorSecondsOf = ({ times }) => Math.max(...Object.values(times).map((job) => job.processorSeconds));

/** From a sequential run: no k jobs can finish before the cores have done their work, nor sooner than they do alone. */
function processorFloor({ times, cores }) {
  const ascending = (values) => values.toSorted((a, b) => a - b);
  const jobs = Object.values(times);
  const alone = ascending(jobs.map(({ accepted, finished }) => finished - accepted));
  const used = ascending(jobs.map(({ processorSeconds }) => processorSeconds));
  const costs = ascending(used.map((seconds, index) => seconds - (used[index - 1] ?? 0)));
  let total = 0;
  const finishes = costs.map((cost, index) => Math.max((total += cost) / cores, alone[index]));
  return `makespan ${finishes.at(-1).toFixed(0)}, mean completion ${mean(finishes).toFixed(0)}`;
}

function printBatch(title, results) {
  const rows = groups(results, rowName).map(([name, runs]) => ({ name, runs, ...contenderNamed(runs[0].contender) }));
  const meanOf = ({ runs }, measure) => mean(runs.map((run) => run[measure]));
  const cell = (row, measure) => {
    const values = row.runs.map((run) => Math.round(run[measure]));
    const range = values.length > 1 ? ` (${Math.min(...values)}-${Math.max(...values)})` : '';
    // Container-seconds are set against the concurrent rivals: one job at a time uses few, and takes all night.
    const rivals = rows.filter(
      ({ kind, name }) => kind === 'rival' && !(measure === 'containerSeconds' && name.startsWith('sequential')),
    );
    const gains = (row.reducers === 'tuned' ? ['hive', 'default'] : [row.reducers]).flatMap((reducers) => {
      const alike = rivals.filter((rival) => rival.reducers === reducers).map((rival) => meanOf(rival, measure));
      const against = row.reducers === 'tuned' ? ` ${reducers}` : '';
      return row.kind === 'rival' || alike.length === 0
        ? []
        : `, ${(Math.min(...alike) / meanOf(row, measure)).toFixed(2)}x${against}`;
    });
    return `${Math.round(meanOf(row, measure))}${range}${gains.join('')}`;
  };
  const errors = ({ runs }) =>
    runs
      .flatMap(({ plan, makespan }) => (plan ? `${(100 * (plan.makespanSeconds / makespan - 1)).toFixed(1)}%` : []))
      .join(' ');
  // One batch starts the same JVMs under every contender, so this shows how fast the machine was in each run.
  const processorSeconds = ({ runs }) => runs.map((run) => Math.round(processorSecondsOf(run))).join(' ');
  const sameOutputs = ({ runs }) =>
    runs.every(({ outputs }) => JSON.stringify(outputs) === JSON.stringify(results[0].outputs));
  if (!rows.every(sameOutputs)) process.exitCode = 1;
  console.log(`${title}\n`);
  printTable(
    ['contender', 'runs', ...Object.values(measures), 'processor-seconds', 'prediction error', 'outputs'],
    rows.map((row) => [
      row.name,
      row.runs.length,
      ...Object.keys(measures).map((measure) => cell(row, measure)),
      processorSeconds(row),
      errors(row),
      sameOutputs(row) ? 'same' : 'DIFFERENT',
    ]),
  );
  const sequential = results.find(({ contender }) => contender === 'sequential');
  if (sequential) console.log(`The floor that this machine's cores set: ${processorFloor(sequential)}.\n`);
}

export function printReport(results) {
  const titleOf = ({ shape, seed, scale, scheduler, containers }) =>
    `${shape}, seed ${seed}, scale ${scale}, ${scheduler} scheduler, ${containers} containers`;
  for (const [title, batch] of groups(results, titleOf)) printBatch(title, batch);
  console.log('Seconds, as mean (range). Each ratio is the gain over the best rival with the same reducer rule.');
}

/** Where one run's time went, job by job, with what was predicted in brackets. */
export function printTimeline({ shape, contender, times, plan, makespan }) {
  const beside = (actual, predicted) =>
    `${actual.toFixed(0)}${predicted === undefined ? '' : ` (${predicted.toFixed(0)})`}`;
  const lengths = (spans) => `${spans.length} x ${mean(spans.map(([start, end]) => end - start)).toFixed(1)}`;
  const jobs = Object.entries(times).sort(([, a], [, b]) => a.accepted - b.accepted);
  console.log(`${shape}, ${contender}: makespan ${beside(makespan, plan?.makespanSeconds)}\n`);
  printTable(
    [
      'job',
      'slow start',
      'planned release',
      'accepted',
      'master',
      'maps start',
      'maps end',
      'reducers start',
      'finish',
      'maps',
      'reducers',
    ],
    jobs.map(([name, { accepted, masterLaunched, finished, maps, reduces }]) => {
      const planned = plan?.jobs.find((job) => job.name === name);
      const reduceStarts = reduces.map(([start]) => start);
      return [
        name,
        planned?.slowStart,
        planned && `${planned.releaseSeconds.toFixed(0)}${planned.pace === 'early' ? ' early' : ''}`,
        beside(accepted),
        beside(masterLaunched),
        beside(Math.min(...maps.map(([start]) => start)), planned?.mapsStartSeconds),
        beside(Math.max(...maps.map(([, end]) => end)), planned?.mapsEndSeconds),
        `${beside(Math.min(...reduceStarts))}-${beside(Math.max(...reduceStarts))}`,
        beside(finished, planned?.finishSeconds),
        lengths(maps),
        lengths(reduces),
      ];
    }),
  );
  const spans = jobs.flatMap(([, { maps, reduces }]) => [...maps, ...reduces]);
  const runningAt = (time) => spans.filter(([start, end]) => start <= time && time < end).length;
  console.log(
    `Tasks running, every 5 s: ${Array.from({ length: Math.ceil(makespan / 5) }, (_, step) => runningAt(step * 5)).join(' ')}\n`,
  );
}
