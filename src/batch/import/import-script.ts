import { InputError } from '../../errors.ts';
import { parseBatch } from '../load.ts';
import { batchText } from './batch-text.ts';
import { followScript } from './follow.ts';
import { nameSteps } from './job-names.ts';
import { remarksOn, type Remark } from './remarks.ts';
import { parseScript } from './script.ts';
import type { ImportOptions } from './shell.ts';

export interface Imported {
  /** The batch file's text. */
  batch: string;
  steps: number;
  remarks: Remark[];
}

/** Turns a shell script into a batch file. Nothing in it is run. */
export function importScript(source: string, file: string, options: ImportOptions): Imported {
  const shell = followScript(parseScript(source, file), options);
  if (shell.steps.length === 0)
    throw new InputError('the script runs no commands, so there is nothing to import', { file });
  const batch = batchText(shell, nameSteps(shell.steps));
  parseBatch(batch, `the batch made from ${file}`);
  return { batch, steps: shell.steps.length, remarks: remarksOn(shell) };
}
