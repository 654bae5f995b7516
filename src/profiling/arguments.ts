import { splitList } from '../batch/path-mentions.ts';
import type { Step } from '../batch/types.ts';

/** A word of a command, or one item of `--option=a,b`, with what comes just before it. */
export interface Argument {
  value: string;
  label: string;
}

/** A script is only searched for names here, so it needs no true parse. */
export function wordsOf(step: Step): string[] {
  return step.kind === 'command' ? step.words : step.script.split(/[\s'"`;|&<>()\\]+/).filter(Boolean);
}

/** The step itself, or each Hadoop job that its script launches, without its redirections. */
export function jobCommandsOf(step: Step): Step[] {
  if (step.kind === 'command') return [step];
  return step.script
    .replace(/\\\n|\d?[<>]+&? ?\S+/g, ' ')
    .split(/[\n;|&]/)
    .map((script): Step => ({ kind: 'command', words: wordsOf({ kind: 'shell', script }) }))
    .filter((command) => wordsOf(command).some((word) => word === 'jar' || word === 'streaming'));
}

const toolingLabel = /^(jar|-libjars|-files?|-archives|-conf|-fs|-jt|-mapper|-reducer|-combiner|-cmdenv|--config)$/;

/** The arguments that may name data: not the program, its jars or its scripts. */
export function dataArguments(step: Step): Argument[] {
  const words = wordsOf(step);
  return words.flatMap((word, index) => {
    const before = words[index - 1];
    if (before === undefined || word === 'jar' || toolingLabel.test(before)) return [];
    const [, key, values = ''] = /^(?:([\w.-]+)=)?(.*)$/s.exec(word) ?? [];
    if (values.startsWith('-')) return [];
    return splitList(values).map((value) => ({ value, label: key ?? before }));
  });
}

export const isPath = ({ value }: Argument): boolean => value.includes('/') && !/\s|^(https?|jdbc):/.test(value);
export const isMarkedOutput = ({ label }: Argument): boolean =>
  /^-+o$|^[^/]*(out|dest|target)[^/]*$/i.test(label) && /^-|\./.test(label);

/** The class or program word of `hadoop jar`, where there is one. */
export function programOf(step: Step): string | undefined {
  const words = wordsOf(step);
  const word = words.includes('jar') ? words[words.indexOf('jar') + 2] : undefined;
  return word && /^[a-z_][\w.$-]*$/i.test(word) ? word : undefined;
}
