import { chmodSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isMap, isScalar, isSeq, parseDocument, type ParsedNode, type YAMLMap, type YAMLSeq } from 'yaml';
import { InputError, messageOf } from '../../errors.ts';
import { loadBatch } from '../load.ts';
import type { BatchSpec } from '../types.ts';

interface Edit {
  from: number;
  to: number;
  text: string;
}

function entry(map: YAMLMap.Parsed, key: string): YAMLMap.Parsed['items'][number] | undefined {
  return map.items.find((pair) => isScalar(pair.key) && String(pair.key.value).trim() === key);
}

function nameText(name: string, asJson = false): string {
  return !asJson && /^[A-Za-z][\w./-]*$/.test(name) ? name : JSON.stringify(name);
}

/** Makes edits to one file's text that leave all else in it as it was typed. */
class Editor {
  private readonly newline: string;

  constructor(private readonly text: string) {
    this.newline = text.includes('\r\n') ? '\r\n' : '\n';
  }

  setAfter(job: YAMLMap.Parsed, names: string[]): Edit[] {
    const flowList = `[${names.map((name) => nameText(name, job.flow)).join(', ')}]`;
    const { key, value } = entry(job, 'after') ?? {};
    if (!key || !value) {
      const at = job.items[0]!.key.range[0];
      return job.flow ? [] : [{ from: at, to: at, text: `after: ${flowList}${this.newline}${this.lead(at)}` }];
    }
    const [from, to] = value.range;
    // Without a list of its own, the job would take that of the mapping merged into it.
    const keepsKey = names.length > 0 || job.flow || entry(job, '<<');
    if (isSeq(value) && !value.flow) {
      const colon = this.text.indexOf(':', key.range[1]) + 1;
      const emptied = keepsKey ? { from: colon, to: colon, text: ' []' } : this.remove(key.range[0], colon);
      return [...(names.length ? [] : [emptied]), ...this.editBlockList(value, names)];
    }
    const comments = job.flow
      ? ''
      : (this.text.slice(from, to).match(/\s#.*/g) ?? []).map((each) => ` ${each.trim()}`).join('');
    return [keepsKey || comments ? { from, to, text: flowList + comments } : this.remove(key.range[0], to)];
  }

  private editBlockList(list: YAMLSeq.Parsed, names: string[]): Edit[] {
    const nameOf = (item: ParsedNode): string => (isScalar(item) ? String(item.value) : '');
    const dashOf = (item: ParsedNode): number => this.text.lastIndexOf('-', item.range[0] - 1);
    const first = list.items[0]!;
    const lead = this.lead(first.range[0]);
    const added = names.filter((name) => !list.items.some((item) => nameOf(item) === name));
    const at = first.range[0] - lead.length;
    return [
      { from: at, to: at, text: added.map((name) => lead + nameText(name) + this.newline).join('') },
      ...list.items
        .filter((item) => !names.includes(nameOf(item)))
        .map((item) => this.remove(dashOf(item), item.range[1])),
    ];
  }

  /** What stands before an offset on its line. */
  private lead(at: number): string {
    return this.text.slice(this.text.lastIndexOf('\n', at) + 1, at);
  }

  /** Takes out the whole line, unless a comment is left on it. */
  private remove(from: number, to: number): Edit {
    const rest = /[ \t]*(\r?\n)?/y;
    rest.lastIndex = to;
    const endsLine = rest.exec(this.text)![1] !== undefined || rest.lastIndex === this.text.length;
    return { from: endsLine ? from - this.lead(from).length : from, to: rest.lastIndex, text: '' };
  }
}

function editedText(text: string, changed: Map<string, string[]>): string {
  const root = parseDocument(text, { schema: 'failsafe', uniqueKeys: false }).contents;
  const jobs = isMap(root) ? entry(root, 'jobs')?.value : undefined;
  const editor = new Editor(text);
  const edits = (isMap(jobs) ? jobs.items : []).flatMap(({ key, value }) => {
    const names = isScalar(key) ? changed.get(String(key.value)) : undefined;
    return names && isMap(value) ? editor.setAfter(value, names) : [];
  });
  return edits.reduceRight((result, edit) => result.slice(0, edit.from) + edit.text + result.slice(edit.to), text);
}

/** Gives jobs new `after:` lists in their file. The file is replaced whole, and only if it then says just that. */
export function rewriteAfter(batch: BatchSpec, lists: Map<string, string[]>): void {
  const changed = batch.jobs.filter(({ name, after }) => !isDeepStrictEqual(after, lists.get(name)));
  const file = realpathSync(batch.file);
  // The agent skips names that start with a dot.
  const draft = join(dirname(file), `.${basename(file)}.${process.pid}`);
  try {
    const text = editedText(readFileSync(file, 'utf8'), new Map(changed.map(({ name }) => [name, lists.get(name)!])));
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    const written = loadBatch(draft).jobs.map((job) => ({ ...job, after: job.after.toSorted() }));
    const wanted = batch.jobs.map((job) => ({ ...job, after: lists.get(job.name)!.toSorted() }));
    if (!isDeepStrictEqual(written, wanted)) {
      throw new Error('jobs share an after: list through an anchor, or the file has just changed; edit it by hand');
    }
    chmodSync(draft, statSync(file).mode);
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new InputError(`left unchanged: ${messageOf(error)}`, { file: batch.file });
  }
}
