import { posix } from 'node:path';
import { groupBy } from '../../collections.ts';
import { readHadoopWords } from '../hadoop-words.ts';
import type { Draft } from './shell.ts';
import { outline } from './value.ts';

const longestPart = 40;

function slug(text: string): string {
  const words = text
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, '$1-$2')
    .toLowerCase()
    .match(/[\p{L}\d]+/gu);
  return (words ?? []).join('-').slice(0, longestPart).replace(/-$/, '');
}

/** The last part of a path that is the same every night, without its extension. */
function pathLabel(word: string): string {
  const lasting = word.split('/').filter((segment) => !/^(\w+=)?[\0\W_]*$|^_|^part-/.test(segment));
  return slug((lasting.at(-1) ?? '').replace(/^[\w.-]+=/, '').replace(/(?<=.)\.[a-z]+$/, ''));
}

function jobLabel(
  words: string[],
  { optionsIndex, properties }: NonNullable<ReturnType<typeof readHadoopWords>>,
): string {
  const typedName = properties.findLast(({ key }) => key === 'mapreduce.job.name')?.value;
  if (typedName) return slug(typedName);
  if (words.includes('-mapper') && words.includes('-output'))
    return pathLabel(words[words.indexOf('-output') + 1] ?? '');
  const program = posix.basename(words[optionsIndex - 1]!).replace(/(-[\d\0].*)?\.jar$/, '');
  return slug(program.split('.').at(-1)!).replace(/(?<=.)-(job|driver|main|tool)$/, '');
}

function label(words: string[]): string {
  const hadoop = readHadoopWords(words);
  if (hadoop) return jobLabel(words, hadoop);
  const [program = '', ...args] = words;
  const [name, operands] = [pathLabel(program), args.filter((word) => !word.startsWith('-'))];
  if (program === ':') return slug(`empty ${pathLabel(args[0] ?? '')}`);
  if (/^(echo|printf|log.*)$/.test(name))
    return slug(`say ${slug(operands.join(' ')).split('-').slice(0, 3).join(' ')}`);
  if (/^d?fs$/.test(args[0] ?? '')) return slug(`${args[1] ?? ''} ${pathLabel(operands.at(-1) ?? '')}`);
  const subject = operands.findLast((word) => /\.(sh|py|[sh]ql|q|pig|rb|pl)$/.test(word)) ?? operands[0] ?? '';
  return slug(`${name} ${/\s/.test(subject) ? '' : pathLabel(subject)}`);
}

/** Among commands with one label, the part of each one's words that tells them apart best. */
function distinctions(commands: string[][]): string[] {
  const parts = commands.map((words) =>
    words
      .slice(1)
      .flatMap((word) => word.split('/').map(pathLabel))
      .filter(Boolean)
      .reverse(),
  );
  const uses = groupBy(
    parts.flatMap((each) => [...new Set(each)]),
    (part) => part,
  );
  const count = (part: string): number => uses.get(part)!.length;
  return parts.map(
    (each) => each.filter((part) => count(part) < commands.length).sort((a, b) => count(a) - count(b))[0] ?? '',
  );
}

/** Names come from what the steps do, not from where they stand, so that history survives a second import. */
export function nameSteps(steps: Draft[]): Map<Draft, string> {
  const wordsOf = ({ words, redirects }: Draft): string[] =>
    [...words, ...(outline(words[0]!) === ':' ? redirects.map(({ target }) => target) : [])].map((word) =>
      outline(word),
    );
  const wanted = new Map<Draft, string>();
  for (const [shared, group] of groupBy(steps, (step) => label(wordsOf(step)) || 'step')) {
    const endings = distinctions(group.map(wordsOf));
    group.forEach((step, index) => wanted.set(step, endings[index] ? `${shared}-${endings[index]}` : shared));
  }
  const [taken, repeats] = [new Set(wanted.values()), new Map<string, number>()];
  const unique = (name: string): string => {
    let count = (repeats.get(name) ?? 0) + 1;
    while (count > 1 && taken.has(`${name}-${count}`)) count++;
    repeats.set(name, count);
    return count > 1 ? `${name}-${count}` : name;
  };
  return new Map(steps.map((step) => [step, unique(wanted.get(step)!)]));
}
