import { maskSecrets, secretValues } from '../batch/secrets.ts';
import type { Launcher, LogStream } from '../launch/types.ts';
import type { Attempt, Job } from '../store/rows.ts';

/** Masks what looks like a secret, and the job's own secrets wherever they are echoed. */
export function maskFor(job: Pick<Job, 'spec'>): (text: string) => string {
  const secrets = secretValues(job.spec);
  return (text) => maskSecrets(secrets.reduce((masked, secret) => masked.replaceAll(secret, '***'), text));
}

const newline = 0x0a;
const longestLineBytes = 64 * 1024;

/** A stretch of a driver's log, masked. It is cut at line ends, since half a secret would not be recognised. */
export async function readJobLog(
  launcher: Launcher,
  job: Job,
  attempt: Attempt,
  stream: LogStream,
  offset: number,
): Promise<{ text: string; nextOffset: number }> {
  const { bytes, nextOffset } = await launcher.readLog(attempt.host, attempt.tag, stream, offset);
  const start = offset < 0 && nextOffset > bytes.length ? bytes.indexOf(newline) + 1 : 0;
  const wholeLines = bytes.lastIndexOf(newline) + 1;
  const takeAll = bytes.length > longestLineBytes ? wholeLines === 0 : attempt.finishedAt !== undefined;
  const end = takeAll ? bytes.length : wholeLines;
  return { text: maskFor(job)(bytes.toString('utf8', start, end)), nextOffset: nextOffset - (bytes.length - end) };
}
