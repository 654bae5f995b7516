import { groupBy } from '../../collections.ts';
import { needsShell } from './batch-text.ts';
import { visit } from './script.ts';
import type { Draft, Note, Shell } from './shell.ts';
import { fieldsOf } from './value.ts';

/** Something that the operator should know about these lines of the script. */
export interface Remark {
  lines: { from: number; to: number }[];
  message: string;
}

function unreachedCommands({ script, reached }: Shell): Note[] {
  const covered = new Uint8Array(script.source.length);
  for (const { pos, end } of new Set(reached)) covered.fill(1, pos, end);
  const notes: Note[] = [];
  const message = 'left out: not reached when every job succeeds, and a failed job holds back those after it';
  for (const statement of script.statements) {
    visit(statement, (node) => {
      const matters = node.type === 'Command' && node.name?.text !== 'exit';
      if (matters && !covered[node.pos]) notes.push({ pos: node.pos, end: node.end, message });
      return node.type !== 'Command' && node.type !== 'Word';
    });
  }
  return notes;
}

function whyShell(step: Draft, redirected: boolean): string {
  if (step.kind === 'message') return 'a message, kept as a shell step; --drop-logs leaves it out';
  if (step.kind === 'command') return 'not a MapReduce job, so kept as a shell step';
  if (redirected || step.redirects.some(({ kind }) => kind === 'log')) {
    return 'a job kept as a shell step to write its log file; --drop-logs makes it a plain job';
  }
  const variable = /\$\{(?:inherited_)?(\w+)/.exec([...step.prelude, step.body].join('\n'))?.[1];
  const wildcard = step.words.flatMap(fieldsOf).some(({ kind }) => kind === 'glob');
  const need = variable
    ? `$${variable} from its environment`
    : wildcard
      ? 'a local wildcard'
      : 'a redirection or setting';
  return `a job kept as a shell step, since it needs ${need}`;
}

function stepNotes({ steps }: Shell): Note[] {
  const notes = steps
    .filter((step) => step.kind !== 'script' && needsShell(step))
    .map((step) => {
      const redirected = step.prelude.some((line) => line.startsWith('exec '));
      return { pos: step.site.pos, end: step.end, message: whyShell(step, redirected) };
    });
  const unchecked = steps.find((step) => step.kind === 'job' && !step.mustSucceed);
  const carriesOn = 'the script carries on if this job or one like it fails; the batch holds back the jobs after it';
  return unchecked ? [...notes, { pos: unchecked.site.pos, message: carriesOn }] : notes;
}

function pastedSpaces({ script }: Shell): Note[] {
  const message = 'a no-break space, which bash does not take for a space, is kept as typed';
  return script.nodes
    .filter((node) => node.type === 'Word' && node.text.includes('\u00a0'))
    .map(({ pos }) => ({ pos, message }));
}

/** One remark for each thing to say, with all the lines that it concerns. */
export function remarksOn(shell: Shell): Remark[] {
  const { lineOf } = shell.script;
  const notes = [...shell.notes, ...stepNotes(shell), ...unreachedCommands(shell), ...pastedSpaces(shell)].sort(
    (a, b) => a.pos - b.pos,
  );
  return [...groupBy(notes, ({ message }) => message)].map(([message, group]) => {
    const lines = group.map(({ pos, end = pos + 1 }) => ({ from: lineOf(pos), to: lineOf(end - 1) }));
    return { message, lines: lines.filter(({ from }, index) => from !== lines[index - 1]?.from) };
  });
}
