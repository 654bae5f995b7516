import { join } from 'shlex';
import { printable } from '../report/format.ts';
import type { Step } from './types.ts';

const mask = '***';

/** The defaults of hadoop.security.sensitive-config-keys, and the same ideas as options and variables spell them. */
const sensitiveKey = new RegExp(
  [
    /(secret|password|passwd|passphrase|credentials?|token)$/,
    /([._-]|^)pass$|[._-]pwd$/,
    /(secret|api|access|private|session|encryption)[._-]?key$/,
    /fs\.s3.*secret.?key|fs\.s3a\.(.*\.)?(server-side-encryption\.key|encryption\.)/,
    /fs\.azure\.(account\.key|oauth2)|fs\.adl\.oauth2|fs\.gs\.(encryption|proxy|auth)|oauth.*(secret|password)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

/** `key=`, `"key": ` or `--key `. */
const keyAndSeparator = /(?<![\w.-])(?:([\w.-]{1,300})(?:=|": ?)|(-[\w.-]{1,300})(?: |\t|\\\n)+(?!-))/g;
/** `scheme://user:password@`, and Oracle's `jdbc:oracle:thin:user/password@`. */
const urlPassword =
  /(?:\/\/[^\s/:@]{0,200}:(?!\d{1,5}[/?;,])|jdbc:oracle:\w{1,10}:\w{1,200}\/)([^\s@]{1,500}(?:@[^\s/@]{1,100}){0,5})(?=@)/;

/** More of the same command, up to the start of a word. */
const otherWords = /\s(?:"[^"]*"|'[^']*'|\\\n|[^\n;|&'"\\]){0,2000}?(?<=\s)/.source;
const optionValue = /("[^"\n]+"|'[^'\n]+'|[^\s"';|&]+)/.source;
/** Passwords that only a URL, program or header tells from ordinary text. Each pattern ends with the password. */
const passwordsInContext = [
  urlPassword.source,
  `\\b(?:mysql|mariadb)[\\w-]{0,20}${otherWords}-p${optionValue}`,
  `\\b(?:sshpass +|beeline${otherWords})-p\\s*${optionValue}`,
  `\\bcurl${otherWords}(?:-u *|--user +)["']?[^\\s:]{1,200}:([^\\s"']+)`,
  `\\b[Aa]uthorization: *(?:Bearer|Basic|[Tt]oken) +([^\\s"']+)`,
].map((source) => new RegExp(source, 'g'));

const shellValue = /(?:"(?:[^"\\]|\\.){0,4096}"|'[^']{0,4096}'|\\.|[^\s"'])+|\S+/y;
const jsonValue = /"(?:[^"\\]|\\.){0,4096}"|[^\s,}]+/y;
const urlParameter = /["']?[^\s&;"']+/y;
const insideQuotes: Record<string, RegExp> = { "'": /[^'\n]+/y, '"': /[^"\n]+/y };

type Span = [start: number, end: number];

export function maskSecrets(text: string): string {
  return masked(text, secretSpans(text));
}

/** The step on one line, quoted as for a shell. */
export function maskStep(step: Step): string {
  if (step.kind === 'shell')
    return printable(
      maskSecrets(step.script)
        .trim()
        .replace(/ ?\\\n\s*/g, ' ')
        .replace(/\n\s*/g, '; '),
    );
  // A stand-in that needs no quotes keeps the rest of each word readable.
  const standIn = '@MASKED@';
  return printable(
    join(step.words.map((word, index) => masked(word, wordSpans(step.words, index), standIn))),
  ).replaceAll(standIn, mask);
}

/** The job's secrets themselves, longest first. Values so plain that blanking them would garble a log are left out. */
export function secretValues({ step, env = {} }: { step: Step; env?: Record<string, string> }): string[] {
  const cut = (text: string, spans: Span[]): string[] => spans.map((span) => text.slice(...span));
  const inStep =
    step.kind === 'shell'
      ? cut(step.script, secretSpans(step.script)).filter((value) => !/^"?\$/.test(value))
      : step.words.flatMap((word, index) => cut(word, wordSpans(step.words, index)));
  const inEnv = Object.entries(env).flatMap(([key, value]) =>
    sensitiveKey.test(key) ? [value] : cut(value, secretSpans(value)),
  );
  const values = [...inStep, ...inEnv].map((value) => value.replace(/^(["'])(.*)\1$/s, '$2'));
  return [...new Set(values)]
    .filter((value) => !/^(.{0,2}|true|false)$/i.test(value))
    .sort((a, b) => b.length - a.length);
}

/** In a list of words a value runs to the end of its word, spaces and all. */
function wordSpans(words: string[], index: number): Span[] {
  const [option = '', word = ''] = [words[index - 1], words[index]];
  if (/^-[\w.-]{1,300}$/.test(option) && sensitiveKey.test(option) && word && !word.startsWith('--'))
    return [[0, word.length]];
  const key = /^[\w.-]{1,300}(?==.)/s.exec(word)?.[0];
  if (key && sensitiveKey.test(key)) return [[key.length + 1, word.length]];
  const start = /^(-[pu]|--user)/.test(option) || /^-[pu]/.test(word) ? passwordStart(words, index) : undefined;
  return start === undefined ? secretSpans(word) : [[start, word.length]];
}

/** Where in a word a password begins that the words before it announce. */
function passwordStart(words: string[], index: number): number | undefined {
  const plain = words.slice(Math.max(index - 200, 0), index + 1).map((word) => word.replace(/[\s;|&'"\\]/g, '_'));
  const line = plain.join(' ');
  const span = spansInContext(line).find(([, end]) => end === line.length);
  return span && span[0] - (line.length - plain.at(-1)!.length);
}

function spansInContext(text: string): Span[] {
  return passwordsInContext.flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ({ 0: found, 1: password = '', index }): Span => {
      const end = index + found.length;
      return [end - password.length, end];
    }),
  );
}

function secretSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: found, 1: key, 2: option, index } of text.matchAll(keyAndSeparator)) {
    // In a connection string PWD is the password; anywhere else it is the working directory.
    const isSensitive = sensitiveKey.test(key ?? option ?? '') || /^;pwd=$/i.test(text.charAt(index - 1) + found);
    if (!isSensitive || index < (spans.at(-1)?.[1] ?? 0)) continue;
    const value = valuePattern(text.charAt(index - 1), found);
    const start = (value.lastIndex = index + found.length);
    if (value.test(text)) spans.push([start, value.lastIndex]);
  }
  return [...spans, ...spansInContext(text)].sort(([a], [b]) => a - b);
}

function valuePattern(beforeKey: string, keyAndSign: string): RegExp {
  if (keyAndSign.includes('":')) return jsonValue;
  return /[?&;]/.test(beforeKey) ? urlParameter : (insideQuotes[beforeKey] ?? shellValue);
}

function masked(text: string, spans: Span[], replacement = mask): string {
  let [result, position] = ['', 0];
  for (const [start, end] of spans) {
    if (start >= position) result += text.slice(position, start) + replacement;
    position = Math.max(position, end);
  }
  return result + text.slice(position);
}
