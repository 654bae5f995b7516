import { InputError } from '../errors.ts';
import { quoted } from '../input/suggest.ts';
import { limits } from '../limits.ts';

/** The batch that holds jobs submitted as bare commands. */
export const commandBatchName = 'commands';

export function checkJobName(name: string): string {
  if (!name.trim()) throw new InputError('the name is empty; give it one');
  if (/\p{Cc}/u.test(name)) throw new InputError(`the name ${quoted(name)} holds a control character; remove it`);
  if (name.length > limits.nameLength)
    throw new InputError(`the name is over ${limits.nameLength} characters; shorten it`);
  return name;
}

/** With no slash in a batch's name, BATCH/JOB splits at the first one. */
export function checkBatchName(name: string): string {
  if (name.includes('/')) throw new InputError(`the batch name ${quoted(name)} holds a /; choose one without`);
  if (name === commandBatchName) throw new InputError(`"${name}" is kept for submitted commands; set another name:`);
  return checkJobName(name);
}
