import { readFileSync, statSync } from 'node:fs';
import { InputError, messageOf } from '../errors.ts';
import { limits } from '../limits.ts';

/** A user's UTF-8 file, without its BOM and with LF line ends. */
export function readText(file: string): string {
  const tooLarge = `the file is over ${limits.fileBytes / 1024 ** 2} MiB; split it`;
  let bytes: Buffer;
  try {
    if (statSync(file).size > limits.fileBytes) throw new Error(tooLarge);
    bytes = readFileSync(file);
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new InputError(missing ? 'no such file; check the path' : messageOf(error), { file });
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new InputError('the file is not UTF-8 text; save it as UTF-8', { file });
  }
}
