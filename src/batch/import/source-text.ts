import type { HereDoc, Statement, SyntaxNode } from 'unbash';
import type { Effects } from './effects.ts';
import { datedText, escapePlaceholders, needsNoQuotes, shellWord } from './quoting.ts';
import { visit } from './script.ts';
import { attempt, type Shell } from './shell.ts';
import { substitute } from './substitutions.ts';
import { fieldsOf, isConcrete, Unknown, valueOf } from './value.ts';

const pathVariable = 'imported_script';

interface Range {
  pos: number;
  end: number;
}

/** What must stand in a step for a node whose meaning depends on when, or from what file, it runs. */
function replacementFor(shell: Shell, node: SyntaxNode, fixDates: boolean): string | undefined {
  if (node.type === 'SimpleExpansion' || node.type === 'ParameterExpansion') {
    const text = node.text.replace(/^\$(0|BASH_SOURCE)$/, '${$1}');
    const renamed = text.replace(/^\$\{(0|BASH_SOURCE(\[0\])?)(?![\w[])/, `\${${pathVariable}`);
    return renamed === text ? undefined : renamed;
  }
  if (!fixDates || node.type !== 'CommandExpansion' || !/^(\$\(|`)\s*date [^$`]*(\)|`)$/.test(node.text))
    return undefined;
  return attempt(shell, () => {
    const value = substitute(shell, node.script);
    if (!isConcrete(value) || !needsNoQuotes(value) || !fieldsOf(value).length) throw new Unknown();
    const runsOn = /(\$\w*|\{)$/.test(shell.script.source.slice(Math.max(0, node.pos - 200), node.pos));
    return runsOn ? `$(echo ${datedText(value)})` : datedText(value);
  });
}

/** A node's source, followed by any here-documents that start within it and lie beyond it. */
function nodeText(shell: Shell, node: SyntaxNode, fixDates: boolean): string {
  const edits: (Range & { text: string })[] = [];
  const documents: HereDoc[] = [];
  visit(node, (inner) => {
    if (inner.type === 'HereDoc' && inner.body.pos >= node.end) documents.push(inner);
    const text = replacementFor(shell, inner, fixDates);
    if (text !== undefined) edits.push({ pos: inner.pos, end: inner.end, text });
    return text === undefined;
  });
  edits.sort((one, other) => one.pos - other.pos);
  const edited = ({ pos, end }: Range): string => {
    let [text, at] = ['', pos];
    for (const edit of edits.filter((each) => each.pos >= pos && each.end <= end)) {
      text += escapePlaceholders(shell.script.source.slice(at, edit.pos)) + edit.text;
      at = edit.end;
    }
    return text + escapePlaceholders(shell.script.source.slice(at, end));
  };
  const bodies = documents.map(({ body, delimiter }) => `\n${edited(body)}${delimiter?.value ?? ''}`);
  return edited(node) + bodies.join('');
}

/** The bash of a stretch with its comments, and the definitions that must come before it. */
export function sourceText(
  shell: Shell,
  statements: readonly Statement[],
  { reads, writes, calls, keywords }: Effects,
): { body: string; definitions: string[] } {
  const { script, state } = shell;
  const fixDates = !writes.has('TZ');
  const lines = statements.flatMap((statement, index) => {
    const gap = script.commentsBetween(statements[index - 1]?.end ?? statement.pos, statement.pos);
    const indent = /^[ \t]*/.exec(
      script.source.slice(script.source.lastIndexOf('\n', statement.pos) + 1, statement.pos),
    )![0];
    return [...gap.map(({ text }) => escapePlaceholders(text)), nodeText(shell, statement, fixDates)].map(
      (line) => indent + line,
    );
  });
  const definitions = [...state.functions]
    .filter(([name]) => calls.has(name) || reads.has('*'))
    .map(([, definition]) => nodeText(shell, definition, fixDates));
  if ([...lines, ...definitions].some((text) => text.includes(`\${${pathVariable}`))) {
    definitions.unshift(`${pathVariable}=${shellWord(valueOf(script.path))}`);
  }
  // `local` works only in a function.
  const wrapped = keywords.has('local') && state.locals ? ['step() {', ...lines, '}', 'step "$@"'] : lines;
  return { body: wrapped.join('\n').trimStart(), definitions };
}
