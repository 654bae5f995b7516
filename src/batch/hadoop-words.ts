import { basename } from 'node:path';
import { printable } from '../report/format.ts';

export const reducesKey = 'mapreduce.job.reduces';
export const mapsKey = 'mapreduce.job.maps';

/** A property that the user set on the command line. Its value is the end of `words[index]`. */
export interface TypedProperty {
  key: string;
  value: string;
  index: number;
}

export interface HadoopWords {
  /** Where the `--config` option stands, if there is one. */
  configIndex?: number;
  /** Where Hadoop's generic options start, or would start. */
  optionsIndex: number;
  /** In typed order, under their current names. */
  properties: TypedProperty[];
}

const currentNames = new Map([
  ['mapred.reduce.tasks', reducesKey],
  ['mapred.map.tasks', mapsKey],
  ['mapred.job.name', 'mapreduce.job.name'],
  ['mapred.job.queue.name', 'mapreduce.job.queuename'],
  ['mapred.job.priority', 'mapreduce.job.priority'],
  ['mapred.job.map.memory.mb', 'mapreduce.map.memory.mb'],
  ['mapred.job.reduce.memory.mb', 'mapreduce.reduce.memory.mb'],
  ['mapred.reduce.slowstart.completed.maps', 'mapreduce.job.reduce.slowstart.completedmaps'],
  ['mapred.input.dir', 'mapreduce.input.fileinputformat.inputdir'],
  ['mapred.output.dir', 'mapreduce.output.fileoutputformat.outputdir'],
]);

const genericOption = /^--?(conf|fs|jt|files|libjars|archives|tokenCacheFile)(=|$)/;
const launcherOptionWithValue = /^--(config|loglevel|hosts|hostnames|daemon)$/;
const classOrProgram = /^[\p{L}_$][\p{L}\d_$.-]*$/u;

export function currentName(key: string): string {
  return currentNames.get(key) ?? key;
}

/** Takes apart `hadoop jar`, `yarn jar` or `mapred streaming`. Undefined for any other command. */
export function readHadoopWords(words: string[]): HadoopWords | undefined {
  let index = 1;
  let configIndex: number | undefined;
  for (let word = words[index]; word?.startsWith('--'); word = words[index]) {
    if (word === '--config') configIndex = index;
    index += launcherOptionWithValue.test(word) ? 2 : 1;
  }
  const launcher = `${basename(words[0] ?? '')} ${words[index]}`;
  const jar = /^(hadoop|yarn) jar$/.test(launcher) ? words[index + 1] : undefined;
  if (jar === undefined && launcher !== 'mapred streaming') return undefined;

  const optionsIndex = jar === undefined ? index + 1 : optionsStart(words, index + 2);
  const isStreaming =
    jar === undefined ||
    (words.includes('-input') && words.some((word) => /^-(mapper|reducer)$/.test(word))) ||
    basename(jar).startsWith('hadoop-streaming');
  const properties = [...genericProperties(words, optionsIndex), ...(isStreaming ? streamingProperties(words) : [])];
  return { configIndex, optionsIndex, properties };
}

/** A short name for a command that was given none: its class or program, or else its jar or executable. */
export function commandLabel(words: string[]): string {
  const hadoop = readHadoopWords(words);
  return (
    printable(basename(words[hadoop ? hadoop.optionsIndex - 1 : 0] ?? ''))
      .slice(-100)
      .trim() || 'command'
  );
}

function optionsStart(words: string[], afterJar: number): number {
  const [first = '', second = '', third = ''] = words.slice(afterJar, afterJar + 3);
  if (!classOrProgram.test(first)) return afterJar;
  // A driver class can itself take a program's name. Only options typed after that name show it.
  const namesProgram =
    first.includes('.') && classOrProgram.test(second) && (third.startsWith('-D') || genericOption.test(third));
  return afterJar + (namesProgram ? 2 : 1);
}

/** Hadoop stops at the first word that is no generic option: a later -D is the driver's own argument. */
function* genericProperties(words: string[], start: number): Generator<TypedProperty> {
  for (let index = start; index < words.length; index++) {
    const word = words[index] ?? '';
    if (word === '-D') yield* assignment(words[++index] ?? '', index);
    else if (word.startsWith('-D')) yield* assignment(word.slice(2), index);
    else if (!genericOption.test(word)) return;
    else if (!word.includes('=')) index++;
  }
}

/** Streaming applies these after the generic options, wherever they stand, and `-reducer NONE` last of all. */
function* streamingProperties(words: string[]): Generator<TypedProperty> {
  const valuesOf = (option: string): { value: string; index: number }[] =>
    words.flatMap((value, index) => (words[index - 1]?.replace(/^--/, '-') === option ? [{ value, index }] : []));
  for (const { value, index } of valuesOf('-jobconf')) yield* assignment(value, index);
  for (const count of valuesOf('-numReduceTasks')) yield { key: reducesKey, ...count };
  for (const { value, index } of valuesOf('-reducer'))
    if (value === 'NONE') yield { key: reducesKey, value: '0', index };
}

function assignment(text: string, index: number): TypedProperty[] {
  const equals = text.indexOf('=');
  return equals < 1 ? [] : [{ key: currentName(text.slice(0, equals).trim()), value: text.slice(equals + 1), index }];
}
