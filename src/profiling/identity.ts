import { createHash } from 'node:crypto';
import { commandLabel } from '../batch/hadoop-words.ts';
import type { Step } from '../batch/types.ts';
import { maskSecrets, maskStep } from '../batch/secrets.ts';
import {
  type Argument,
  dataArguments,
  isMarkedOutput,
  isPath,
  jobCommandsOf,
  programOf,
  wordsOf,
} from './arguments.ts';
import type { PastRun } from './past-run.ts';
import { fromHome, isWithin, normalisePath, withoutDates } from './paths.ts';

export { normalisePath };

const jarVersion = /-\d[\w.-]*(?=\.jar$)/;
/** Settings that change how a job is run and not what it is. */
const runSetting = /^-D(mapreduce\.job\.(reduces|tags|queuename|priority)|mapred\.(reduce\.tasks|job\.queue\.name))=/;

function stableWords(step: Step): string[] {
  return wordsOf({ kind: 'shell', script: maskStep(step) })
    .map((word, index, words) => (words[index - 1] === '-D' ? `-D${word}` : word))
    .filter((word) => word !== '-D' && !runSetting.test(word))
    .map((word) => (word.endsWith('.jar') ? word.replace(jarVersion, '') : word))
    .map(normalisePath);
}

function labelOf(words: string[]): string {
  const mapper = words.includes('-mapper') ? words.slice(words.indexOf('-mapper') + 1) : [];
  const script = mapper.slice(0, 2).find((word) => word.includes('.')) ?? mapper[0];
  const label = (script ?? commandLabel(words)).replace(/\.(jar|py|sh|rb|pl)$/, '');
  return /[a-z0-9][\w-]{0,39}/i.exec(label.split(/[./]/).at(-1) ?? '')?.[0] ?? 'command';
}

/** A name such as `Clicks-5d41402a` for a command that has none. It is the same on every night. */
export function commandKey(step: Step): string {
  const words = stableWords(step);
  return `${labelOf(words)}-${createHash('sha256').update(JSON.stringify(words)).digest('hex').slice(0, 8)}`;
}

/** A driver may put a date after the path that it is given. */
function pathKey(path: string): string {
  return fromHome(normalisePath(path)).replace(/(?<=.)(\/(\w+=)?\{(date|id)\})+$/, '');
}

/** Indexes a run by a path that its command most likely names. */
export function lookupKey(run: PastRun): string {
  return pathKey(run.outputPaths[0] ?? run.inputPaths[0] ?? '');
}

/** Every `lookupKey` that a run of this step could have. */
export function lookupKeys(step: Step): string[] {
  return [...new Set(dataArguments(step).map(({ value }) => pathKey(maskSecrets(value))))];
}

/** Paths say which job it is only if the output is where an output goes: else it may be the job that feeds this one. */
function hasPathsOf(args: Argument[], run: PastRun): boolean {
  const inputs = run.inputPaths.map(pathKey);
  const isRead = ({ value }: Argument): boolean => inputs.some((input) => isWithin(input, value));
  const isNamed = (input: string): boolean => args.some(({ value }) => isWithin(input, value));
  if (!inputs.every(isNamed)) return false;
  if (run.outputPaths.length === 0) return inputs.length > 0 && args.filter(isPath).every(isRead);
  const place = args.findLastIndex(({ value }) => value === lookupKey(run));
  const output = args[place];
  if (!output) return false;
  if (args.some((arg) => isPath(arg) && isMarkedOutput(arg))) return isMarkedOutput(output);
  const couldBePath = (arg: Argument): boolean => isPath(arg) || (!isPath(output) && /^[a-z_]/i.test(arg.value));
  const later = args.slice(place + 1).filter(couldBePath);
  return later.every((arg) => isRead(arg) || arg.label.startsWith('-'));
}

/** For a driver that makes up its own paths: the same class, and every argument shows in the run. */
function hasClassOf(args: Argument[], program: string | undefined, run: PastRun): boolean {
  if (program === undefined || program !== run.driverClass) return false;
  const known = [withoutDates(run.name), ...[...run.inputPaths, ...run.outputPaths].map(pathKey)];
  return args.every(({ value }) => /^\{(date|id)\}$/.test(value) || known.some((text) => hasWord(text, value)));
}

function hasWord(text: string, word: string): boolean {
  const spaced = (words: string): string => ` ${words.replace(/[^\p{L}\d]+/gu, ' ').trim()} `;
  return spaced(text).includes(spaced(word));
}

function cameFrom(step: Step, run: PastRun): boolean {
  const program = programOf(step);
  const args = dataArguments(step)
    .filter(({ value }) => value !== program)
    .map((arg) => ({ ...arg, value: pathKey(maskSecrets(arg.value)) }));
  return hasPathsOf(args, run) || hasClassOf(args, program, run);
}

/** Whether a job that warpbeam did not launch came from this step, on some night. */
export function isRunOf(step: Step, run: PastRun): boolean {
  // One run would pass for the whole of a script that launches several.
  const [command, second] = jobCommandsOf(step);
  return command !== undefined && second === undefined && cameFrom(command, run);
}
