import { expect, test } from 'vitest';
import { injectProperties, isHadoopJob, typedProperties } from '../../src/batch/hadoop-command.ts';

const command = (line: string) => ({ kind: 'command', words: line.split(' ') }) as const;
const tag = { 'mapreduce.job.tags': 'wb' };
const seven = { 'mapreduce.job.reduces': '7' };

function inject(line: string, properties, how = 'overlay') {
  const { step, ...rest } = injectProperties(command(line), properties, how);
  return { line: step.words.join(' '), ...rest };
}

test('jobs are told from other commands', () => {
  const jobs = ['hadoop jar x.jar', '/opt/bin/yarn --config /c jar x.jar', 'mapred streaming -input a'];
  const others = ['hadoop fs -ls jar', 'hadoop jar', 'java jar x.jar', 'mapred job -list'];
  expect([...jobs, ...others].filter((line) => isHadoopJob(command(line)))).toEqual(jobs);
});

test('only options that Hadoop would apply count as typed', () => {
  const line = 'hadoop jar x.jar Main -D a=1 -files f -Dmapred.reduce.tasks=3 -Da=b=c in -Dlate=1';
  expect(typedProperties(command(line))).toEqual({ a: 'b=c', 'mapreduce.job.reduces': '3' });
  expect(typedProperties(command('mapred streaming -reducer NONE'))).toEqual({ 'mapreduce.job.reduces': '0' });
});

test('the overlay leaves arguments alone, and gives way to what was typed', () => {
  const line = 'hadoop jar x.jar Main -Dmapred.job.queue.name=mine in out';
  expect(inject(line, { ...tag, ...seven, 'mapreduce.job.queuename': 'ours' })).toEqual({
    line,
    overlay: { ...tag, ...seven },
  });
});

test.each([
  ['hadoop jar x.jar M -D mapreduce.job.tags=a,b in', 'hadoop jar x.jar M -D mapreduce.job.tags=a,b,wb in'],
  ['hadoop jar x.jar M -Dmapreduce.job.tags= in', 'hadoop jar x.jar M -Dmapreduce.job.tags=wb in'],
  [
    'hadoop jar x.jar -Dmapred.reduce.tasks=3 -D mapreduce.job.reduces=44',
    'hadoop jar x.jar -Dmapred.reduce.tasks=7 -D mapreduce.job.reduces=7',
  ],
  [
    'hadoop jar hadoop-streaming-3.jar -input a -numReduceTasks 2',
    'hadoop jar hadoop-streaming-3.jar -input a -numReduceTasks 7',
  ],
])('%s is edited in place', (typed, edited) => {
  expect(inject(typed, { ...tag, ...seven }).line).toBe(edited);
});

test.each([
  'hadoop jar x.jar M -Dmapreduce.job.tags=0,1,2,3,4,5,6,7,8,9',
  'hadoop jar x.jar M -Dmapreduce.job.reduces=0',
  'mapred streaming -reducer NONE -numReduceTasks 2',
  'hadoop jar x.jar M in -Dmapreduce.job.reduces=3 -numReduceTasks 2',
])('%s is left as typed', (line) => {
  expect(inject(line, { ...tag, ...seven }).line).toBe(line);
});

test.each([
  'hadoop jar x.jar com.example.Main ^ in out',
  'hadoop jar examples.jar wordcount ^ -Da=b in out',
  'hadoop jar x.jar com.example.Driver wordcount ^ -Da=b in',
  'hadoop jar main.jar ^ /in /out',
  'yarn --config /c jar streaming.jar ^ -input a',
  'mapred streaming ^ -files f -input a',
])('args go in at %s', (marked) => {
  expect(inject(marked.replace('^ ', ''), tag, 'args')).toEqual({
    line: marked.replace('^', '-Dmapreduce.job.tags=wb'),
    overlay: {},
  });
});

test('--config becomes the base of the overlay, which it would otherwise beat', () => {
  expect(inject('hadoop --config /c jar x.jar', tag)).toEqual({
    line: 'hadoop jar x.jar',
    overlay: tag,
    confDir: '/c',
  });
});

test('a script gets only the overlay, and `none` gives nothing', () => {
  const step = { kind: 'shell', script: 'hadoop jar x.jar' } as const;
  expect(injectProperties(step, tag, 'args')).toEqual({ step, overlay: tag });
  expect(injectProperties(step, tag, 'none')).toEqual({ step, overlay: {} });
});
