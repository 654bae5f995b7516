import { expect, test } from 'vitest';
import { importScript } from '../../../src/batch/import/import-script.ts';
import { parseBatch } from '../../../src/batch/load.ts';
import { bashAndBatch } from '../../support/bash.ts';

function imported(source: string, dropLogs = false) {
  const result = importScript(source, 'nightly.sh', { args: [], dropLogs, directory: '/start', env: {} });
  const remarksOn = (line: number) =>
    result.remarks
      .filter(({ lines }) => lines.some(({ from, to }) => from <= line && line <= to))
      .map(({ message }) => message)
      .join('\n');
  return { ...result, ...parseBatch(result.batch, 'nightly.yaml'), remarksOn };
}

const namesIn = (source: string) => imported(source).jobs.map(({ name }) => name);

test('names say what steps do, and do not move when a step is added', () => {
  const source = `for t in orders users; do hadoop jar e.jar com.x.LoadJob /raw/$t/$(date +%F) /dw/$t/dt=$(date +%F); done
hadoop jar e.jar wordcount -D mapred.job.name="Top Words" /a /b
mapred streaming -input /a -output /dw/grep/$(date +%F) -mapper cat
hdfs dfs -rm -r /tmp/stage
hive -f /etl/add_partitions.hql
sleep 5; sleep 5`;
  const names = [
    'load-orders',
    'load-users',
    'top-words',
    'grep',
    'rm-stage',
    'hive-add-partitions',
    'sleep-5',
    'sleep-5-2',
  ];
  expect(namesIn(source)).toEqual(names);
  expect(namesIn(`hadoop jar e.jar com.x.LoadJob /raw/ads /dw/ads\n${source}`)).toEqual(['load-ads', ...names]);
});

test('every comment is kept', () => {
  const comments = Array.from({ length: 9 }, (_, index) => `# remark ${index}`);
  const { batch } =
    imported(`#!/bin/sh\n# remark 0\nA="x # y" # remark 1\nf() {\n  # remark 2\n  touch $1\n}\n# remark 3\nf a # remark 4
N=$(wc -l < x) # remark 5\n# remark 6\nif [ $N = 1 ]; then\n  touch b # remark 7\nfi\n# remark 8\n`);
  expect(batch.match(/# (remark \d|y)/g)?.toSorted()).toEqual(comments);
});

test('says by line what it kept together, left out or assumed', () => {
  const { remarksOn } = imported(`hadoop jar e.jar A \${QUEUE:-etl}
if [ -n "" ]; then hadoop jar e.jar Never; fi
N=$(wc -l < list)
hadoop jar e.jar B $N
N=0; hadoop jar e.jar C $(date -d 'last month' +%Y%m)
source /etc/etl.env
hadoop jar e.jar D`);
  expect(remarksOn(1)).toMatch(/\$QUEUE is taken to be unset[^]*carries on if this job/);
  expect(remarksOn(2)).toMatch(/left out/);
  expect(remarksOn(4)).toMatch(/one shell step: they share \$N/);
  expect(remarksOn(5)).toMatch(/shorter month/);
  expect(remarksOn(7)).toMatch(/source on line 6/);
});

test("the script's zone becomes the batch's, and a date in another zone is left to bash", () => {
  const { timezone, jobs } = imported(
    'export TZ=Asia/Tokyo\nhadoop jar e.jar A $(date +%F)\nhadoop jar e.jar B $(date -u +%F)',
  );
  expect(timezone).toBe('Asia/Tokyo');
  expect(jobs[1].step).toMatchObject({ script: expect.stringContaining('$(date -u +%F)') });
});

test('an exit that may be 0 still holds back the later steps', () => {
  const { bash, batch } = bashAndBatch()('hadoop fs -ls; rc=$?; [ -d sub ] && exit $rc; hadoop jar e.jar A');
  expect(batch.calls).toEqual(bash.calls);
});

/** 200 jobs with the helpers, logging and checks that such scripts grow. */
const longScript = `#!/bin/bash
set -u
DAY=\${1:-$(date -d yesterday +%F)}
LOG=$HOME/nightly-$DAY.log
log() { echo "$(date '+%F %T') $*" >> "$LOG"; }
die() { log "FATAL: $*"; exit 1; }
run() {
  local class=$1 start=$(date +%s); shift
  log "starting $class"
  hadoop jar /opt/etl.jar com.example.$class -D mapreduce.job.queuename=etl "$@" >> $LOG 2>&1
  if [ $? -ne 0 ]; then die "$class failed"; fi
  log "$class took $(( $(date +%s) - start ))s"
}
for table in t{01..50}; do
  hadoop fs -rm -r -f /dw/clean/$table/dt=$DAY
  run Clean /raw/$table/$DAY /dw/clean/$table/dt=$DAY
  for period in daily weekly; do
    run Rollup --period $period /dw/clean/$table /dw/$table-$period/$DAY &
  done
  wait
  hadoop jar /opt/etl.jar com.example.Export /dw/$table-daily/$DAY /out/$table/$DAY || die "export of $table"
done
`;

test('a 200-job script becomes 200 plain jobs once its logging is given up', () => {
  const { bash, batch, jobs } = bashAndBatch()(longScript, { dropLogs: true });
  expect(batch.calls.toSorted()).toEqual(bash.calls.toSorted());
  expect(jobs.filter(({ step }) => step.kind === 'command')).toHaveLength(200);
  expect(jobs.slice(-5).map(({ name, after }) => `${name}: ${after.join(' ')}`)).toEqual([
    'rm-t50: export-t49',
    'clean-t50: rm-t50',
    'rollup-t50-daily: clean-t50',
    'rollup-t50-weekly: clean-t50',
    'export-t50: rollup-t50-daily rollup-t50-weekly',
  ]);
});

test('and keeps one step for each job when its log is still written', () => {
  const { jobs, remarksOn } = imported(longScript);
  expect(jobs).toHaveLength(250);
  expect(jobs.at(-4)?.name).toBe('clean-t50');
  expect(remarksOn(10)).toMatch(/share .*\$start/);
});

test('a reading of the clock that a job uses is not given up with the logs', () => {
  const { jobs } = imported(
    'T=$(date +%s)\necho $T\nhadoop jar e.jar A /out/$T\nhadoop jar e.jar B /out/$T\nhadoop jar e.jar C',
    true,
  );
  expect(jobs.map(({ step }) => step.kind)).toEqual(['shell', 'command']);
});

test('substitutions nested past the limit are refused, and any number side by side are not', () => {
  expect(() => imported(`true\necho ${'$('.repeat(100_000)}`)).toThrow(/nightly.sh:2.*nested over 100 deep/);
  expect(imported(`echo ${'$(a "${b}") '.repeat(200)}`).jobs).toHaveLength(1);
});
