import { InputError } from '../../errors.ts';
import { limits } from '../../limits.ts';
import { readHadoopWords } from '../hadoop-words.ts';
import { absolutePath } from './directories.ts';
import { shellWord } from './quoting.ts';
import { canLeaveOut, onlyLogs, redirectText, type Redirect } from './redirects.ts';
import { note, success, update, type Draft, type Shell } from './shell.ts';
import { noNeeds, surround } from './surroundings.ts';
import { fieldsOf, isConcrete, outline, textIfKnown, Unknown, valueOf, type Value } from './value.ts';

/** Appends a step that follows everything in the foreground so far. */
export function record(shell: Shell, step: Omit<Draft, 'site' | 'after' | 'mustSucceed'>): void {
  if (shell.mode !== 'record') throw new Unknown();
  if (shell.steps.length >= limits.jobsPerBatch) {
    throw new InputError(`the script makes over ${limits.jobsPerBatch} steps; split it`, { file: shell.script.file });
  }
  const draft = { ...step, site: shell.site, after: shell.state.after, mustSucceed: false };
  shell.steps.push(draft);
  update(shell, { after: [draft], status: step.kind === 'message' ? success : { step: draft } });
}

export function isJob(words: Value[]): boolean {
  return readHadoopWords(words.map((word) => outline(word).replace(/^\0$/, 'hadoop'))) !== undefined;
}

export function isMessage(words: Value[], redirects: Redirect[]): boolean {
  const [name, first] = words.map(textIfKnown);
  const prints = name === 'echo' || (name === 'printf' && first !== '-v') || (name === 'date' && words.length < 3);
  return prints && onlyLogs(redirects);
}

/** Only a message that can be left out is harmless on a path that the batch will not take. */
function leavesOutMessage(shell: Shell, redirects: Redirect[]): boolean {
  if (shell.mode === 'quiet' || shell.state.redirected) return false;
  if (shell.mode === 'failure') return canLeaveOut(shell, redirects);
  if (shell.options.dropLogs) note(shell, 'the message is left out');
  return shell.options.dropLogs;
}

/** A wildcard in the name of a local file needs a shell. Elsewhere in a job it is meant for HDFS. */
function withHdfsGlobs(words: Value[]): Value[] {
  const texts = words.map((word) => outline(word));
  return words.map((word, index) => {
    const isLocal = index === 0 || /^(jar|-files?|-libjars|-archives|-conf)$/.test(texts[index - 1]!);
    if (isLocal || texts[index]!.endsWith('.jar')) return word;
    return word.flatMap((piece) =>
      typeof piece !== 'string' && piece.kind === 'glob' ? valueOf(piece.text) : [piece],
    );
  });
}

/** Records one command whose words are expanded already. */
export function recordCommand(shell: Shell, typed: Value[], typedRedirects: Redirect[]): void {
  const kind = isJob(typed) ? 'job' : isMessage(typed, typedRedirects) ? 'message' : 'command';
  if (kind === 'message' && leavesOutMessage(shell, typedRedirects)) return update(shell, { status: success });
  if (shell.mode !== 'record') throw new Unknown();
  const words = kind === 'job' ? withHdfsGlobs(typed) : typed;
  const redirects = kind === 'job' && canLeaveOut(shell, typedRedirects) ? [] : typedRedirects;
  // Bash would split such a variable by the script's own IFS.
  if (shell.state.variables.has('IFS') && words.flatMap(fieldsOf).some((field) => field.kind === 'inherited')) {
    throw new Unknown();
  }
  const written = surround(shell.state, noNeeds, (quote) => {
    // Unquoted, a first word such as `A=b` or `time` would not be a command.
    const name = quote(words[0]!).replace(/^(\w+=|time$)/, "''$&");
    return [name, ...words.slice(1).map(quote), ...redirects.map((each) => redirectText(each, quote))].join(' ');
  });
  const { statements, index } = shell.site;
  record(shell, { kind, words, redirects, end: statements[index]!.end, cleanup: [], ...written });
}

/** Sends the output of all later steps where `exec` or a redirected group sends it. Each of them appends. */
export function redirectLaterSteps(shell: Shell, redirects: Redirect[]): void {
  if (redirects.some(({ operator }) => operator.endsWith('<'))) throw new Unknown();
  if (canLeaveOut(shell, redirects)) return;
  const appending = redirects.map((redirect) => {
    if (redirect.kind === 'merge') return redirect;
    const target = absolutePath(shell, redirect.target);
    if (!isConcrete(target)) throw new Unknown();
    if (!redirect.operator.endsWith('>>') && redirect.kind !== 'discard') {
      recordCommand(shell, [valueOf(':')], [{ kind: redirect.kind, operator: '>', target }]);
    }
    return { ...redirect, target, operator: redirect.operator.replace(/>+$/, '>>') };
  });
  const line = ['exec', ...appending.map((redirect) => redirectText(redirect, shellWord))].join(' ');
  update(shell, { setup: [...shell.state.setup, line], redirected: true, status: success });
}
