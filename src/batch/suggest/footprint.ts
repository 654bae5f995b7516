import { basename } from 'node:path';
import { readHadoopWords } from '../hadoop-words.ts';
import { plainCommands } from '../import/plain-commands.ts';
import { pathUses, type LearnedPaths, type PathUse } from '../path-uses.ts';
import type { ResolvedJob } from '../types.ts';

/** What is known of all that a job touches. A `message` only reports on the steps before it. */
export type Footprint = { kind: 'paths'; uses: PathUse[] } | { kind: 'message' } | { kind: 'unknown'; why: string };

/** `-test` and `-touchz` are not among these: a check or a marker speaks for more than the path that it names. */
const housekeeping = /^-(rm|rmr|rmdir|mkdir|mv|cp|chmod|chown|chgrp|setrep)$/;
const overwritesFile = /(?<!>)>\s*(?!\/dev\/null)[^\s>&]|\btee (?!-a)/;

function fileSystemUses([program = '', tool = '', action = '', ...rest]: string[]): PathUse[] | undefined {
  if (!/^(hadoop d?fs|hdfs dfs)$/.test(`${basename(program)} ${tool}`) || !housekeeping.test(action)) return undefined;
  const paths = rest.filter((word) => !word.startsWith('-')).slice(/^-(ch|setrep)/.test(action) ? 1 : 0);
  return paths.map((path, index) => ({
    path,
    verb: action === '-cp' && index < paths.length - 1 ? 'reads' : 'writes',
  }));
}

export function footprintOf(job: ResolvedJob, learned: LearnedPaths | undefined): Footprint {
  const { step } = job;
  const unreadable: Footprint = { kind: 'unknown', why: `what ${job.name} touches cannot be read from its command` };
  const commands = step.kind === 'command' ? [step.words] : plainCommands(step.script);
  if (!commands) return unreadable;
  const asCommand = (words: string[]): ResolvedJob => ({ ...job, step: { kind: 'command', words } });
  if (job.waitFor.length) return { kind: 'unknown', why: `${job.name} waits for a path that later jobs may need` };
  if (step.kind === 'shell' && !commands.length)
    return overwritesFile.test(step.script) ? unreadable : { kind: 'message' };

  const uses = pathUses(asCommand(['true']));
  for (const words of commands) {
    const isJob = readHadoopWords(words) !== undefined;
    if (isJob && !learned) return { kind: 'unknown', why: `${job.name} has no history` };
    if (isJob && !learned?.outputs.length)
      return { kind: 'unknown', why: `history shows no output path for ${job.name}` };
    const more = isJob ? pathUses(asCommand(words), learned) : fileSystemUses(words);
    if (!more) return unreadable;
    uses.push(...more);
  }
  return { kind: 'paths', uses };
}
