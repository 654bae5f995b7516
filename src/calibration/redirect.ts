import { isHadoopJob } from '../batch/hadoop-command.ts';
import type { ResolvedJob } from '../batch/types.ts';
import { InputError } from '../errors.ts';
import { barePath, isWithin, normalisePath } from '../profiling/paths.ts';

/** The job's command, writing under `scratch`. It refuses any job that might still reach its real output. */
export function redirectedWords(job: ResolvedJob, scratch: string, pastOutputs: string[] = []): string[] {
  const refuse = (cause: string): InputError => new InputError(`${job.name} cannot be calibrated: ${cause}`);
  if (job.step.kind !== 'command' || !isHadoopJob(job.step)) throw refuse('it is not a plain `hadoop jar` command');
  if (job.inject === 'none') throw refuse('with `inject: none` its count cannot be set');
  if (job.outputs.length === 0) throw refuse('it declares no output; add `output:` so that trials can write elsewhere');
  const outputs = job.outputs.map(barePath);
  const isOutput = (path: string): boolean => outputs.some((output) => isWithin(barePath(path), output));
  const read = job.inputs.find(isOutput);
  if (read) throw refuse(`it reads ${read}, which is in its own output`);
  if (isOutput(scratch)) throw refuse('the scratch directory is inside its output; choose another with --scratch');
  const undeclared = pastOutputs.find(
    (path) => !outputs.some((output) => mentions(normalisePath(path), normalisePath(output))),
  );
  if (undeclared) throw refuse(`its last run wrote ${undeclared}, which is not under \`output:\`; declare it`);

  const typed = job.step.words.map(asOption);
  const absent = outputs.find((output) => !typed.some(({ value }) => barePath(value) === output));
  if (absent) throw refuse(`its output ${absent} is not one of its arguments, so it cannot be sent elsewhere`);
  const parts = typed.map(({ name, value }) => {
    const path = barePath(value);
    const index = outputs.findIndex((output) => isWithin(path, output));
    return index < 0
      ? { start: name, rest: value }
      : { start: `${name}${scratch}/${index}`, rest: path.slice(outputs[index]?.length) };
  });
  const untouched = [...parts.map(({ rest }) => rest), ...Object.values(job.env ?? {})];
  const hidden = outputs.find((output) => untouched.some((text) => mentions(text, output)));
  if (hidden) throw refuse(`its output ${hidden} is also named inside another argument or in \`env:\``);
  return parts.map(({ start, rest }) => start + rest);
}

/** Splits `--out=/x` and `-Dkey=/x`. A path such as `/dw/day=1` has no name. */
function asOption(word: string): { name: string; value: string } {
  const name = /^[\w.-]+=/.exec(word)?.[0] ?? '';
  return { name, value: word.slice(name.length) };
}

/** Whether `path` stands in the text other than as part of a longer name. */
function mentions(text: string, path: string): boolean {
  const escaped = path.replace(/[^\w/]/g, '\\$&');
  const start = path.startsWith('/') ? '(?:(?<![\\w./-])|://[^/]*)' : '(?<![\\w.-])';
  return new RegExp(`${start}${escaped}(?![\\w.-])`).test(text);
}
