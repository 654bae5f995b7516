import { readHadoopWords } from './hadoop-words.ts';
import type { ResolvedJob } from './types.ts';

/** A path that a command names. `unknown` may be a write, and a `word` may be no path at all. */
export interface Mention {
  path: string;
  use: 'reads' | 'writes' | 'unknown' | 'word';
}

const readOption =
  /^--?(in|input|input[-_]?(dir|path)s?|files?|archives|conf|config|cacheFile|cacheArchive)$|\.input\.?dir$/i;
const writeOption = /^--?(out|output|output[-_]?(dir|path))$|\.output\.?dir$/i;
const programOption = /^(jar|--?(libjars|mapper|reducer|combiner|fs|jt))$/;
const notData =
  /\.jar$|^\/(dev|proc|(usr\/(local\/)?)?s?bin)(\/|$)|^(https?|jdbc|thrift):|^([a-z\d]+:\/\/[^/]*)?[./]*$/i;
const script = /\.(sh|py|pl|rb|hql|sql|pig)$/;

/** Paths in running text. One that starts a command is the program, and is matched only to be skipped. */
const pathInText =
  /(?:((?:^|[;|&(`])[ \t]*)|)(?<![^\s'"=(,;|&<>`])((?:\$\{\w+\}|[\w./~$])(?:\$\([^()\n]{0,200}\)|[^\s'"`;|&<>()\\])*)/gm;

export function pathMentions({ step, env }: ResolvedJob): Mention[] {
  const mentions = step.kind === 'shell' ? inText(expand(step.script, env)) : inWords(step.words);
  return mentions
    .filter(({ path }) => !notData.test(path))
    .map((mention) => (script.test(mention.path) && step.kind === 'command' ? { ...mention, use: 'reads' } : mention));
}

function inWords(words: string[]): Mention[] {
  const hadoop = readHadoopWords(words);
  const start = hadoop?.optionsIndex ?? 1;
  const mentions = words.slice(start).flatMap((word, index): Mention[] => {
    const [, key, value = ''] = /^(?:([\w.-]+)=)?(.*)$/s.exec(word) ?? [];
    // In `dt=2027-01-03/part` the sign belongs to the path.
    const isOption = key !== undefined && (/^-|\./.test(key) || /^(\w+:)?\//.test(value));
    const [label, list] = isOption ? [key, value] : [words[start + index - 1] ?? '', word];
    if (list.startsWith('-') || (index + Number(isOption) > 0 && programOption.test(label))) return [];
    if (/\s/.test(list) && !/^(\w+:)?\//.test(list)) return inText(`: ${list}`);
    const known = readOption.test(label) ? 'reads' : writeOption.test(label) ? 'writes' : undefined;
    return splitList(list).flatMap((path): Mention[] => {
      if (known) return [{ path: path.replace(/#[^/]*$/, ''), use: known }];
      if (path.includes('/')) return [{ path, use: 'unknown' }];
      return /^[a-z_]/i.test(path) && !isOption && !label.startsWith('-') ? [{ path, use: 'word' }] : [];
    });
  });
  // In `wordcount in out` the plain words are all there is to be its data.
  const wordsArePaths = (hadoop ?? /^d?fs$/.test(words[1] ?? '')) && mentions.every(({ use }) => use === 'word');
  return wordsArePaths ? mentions.slice(hadoop ? 0 : 1).map(({ path }) => ({ path, use: 'unknown' })) : mentions;
}

function inText(text: string): Mention[] {
  return [
    ...text
      .replace(/\\\n/g, ' ')
      .replace(/^[ \t]*#.*$/gm, '')
      .matchAll(pathInText),
  ]
    .flatMap(([, startsCommand, token = '']) => {
      const value = token.replace(/^[\w.-]+=/, '');
      return startsCommand !== undefined && value === token && script.test(token) ? [] : splitList(value);
    })
    .filter((path) => path.includes('/') && !path.startsWith('$') && !/\/s?bin\/[^/]+$/.test(path))
    .map((path) => ({ path: path.replace(/\$(\w+|\{[^}]*\}|\([^)]*\))/g, '*'), use: 'unknown' }));
}

/** Puts in the variables that the job's `env` or the script's own plain assignments define. */
function expand(text: string, env: Record<string, string> = {}): string {
  const values = new Map(Object.entries(env));
  const substitute = (part: string): string =>
    part.replace(
      /\$(?:(\w+)|\{(\w+)\})/g,
      (found, plain?: string, braced?: string) => values.get(plain ?? braced ?? '') ?? found,
    );
  return text
    .split('\n')
    .map((line) => {
      const expanded = substitute(line).replace(/"(?=\/[^"\s]*(\s|$))/g, '');
      const [, name, value] = /^\s*(?:export +)?(\w+)=["']?([^\s"';]{1,1000})["']?\s*$/.exec(expanded) ?? [];
      if (name && value) values.set(name, value);
      return expanded;
    })
    .join('\n');
}

/** Commas inside a glob's braces separate nothing. */
export function splitList(list: string): string[] {
  return list.match(/(?:\{[^{}]*\}|[^,])+/g) ?? [];
}
