import { setTimeout as sleep } from 'node:timers/promises';
import { readJobLog } from '../agent/job-logs.ts';
import { UnreachableError } from '../errors.ts';
import { createLauncher } from '../launch/launcher.ts';
import type { LogStream } from '../launch/types.ts';
import { attemptsOfJob } from '../store/attempts.ts';
import { getJob } from '../store/jobs.ts';
import type { Attempt } from '../store/rows.ts';
import type { Workspace } from './workspace.ts';

const lookEveryMs = 300;

export interface LogChoice {
  streams: LogStream[];
  /** The latest by default. */
  attempt?: number;
  /** Goes on, through any retries, until the job ends. */
  follow?: boolean;
}

export async function printLogs(
  { db, config }: Workspace,
  jobId: number,
  { streams, attempt: chosen, follow }: LogChoice,
  write: (stream: LogStream, text: string) => void,
): Promise<void> {
  const launcher = createLauncher(config.launch);
  const offsets = new Map<string, number>();
  const drain = async (attempt: Attempt, stream: LogStream): Promise<void> => {
    for (const place = `${attempt.tag} ${stream}`; ;) {
      const offset = offsets.get(place) ?? 0;
      const { text, nextOffset } = await readJobLog(launcher, getJob(db, jobId), attempt, stream, offset);
      if (nextOffset <= offset) return;
      write(stream, text);
      offsets.set(place, nextOffset);
    }
  };

  const first = chosen ?? attemptsOfJob(db, jobId).length;
  try {
    for (; ; await sleep(lookEveryMs)) {
      const jobEnded = getJob(db, jobId).finishedAt !== undefined;
      const attempts = attemptsOfJob(db, jobId).filter(({ number }) => (chosen ? number === chosen : number >= first));
      try {
        for (const attempt of attempts) for (const stream of streams) await drain(attempt, stream);
      } catch (error) {
        if (!follow || jobEnded || !(error instanceof UnreachableError)) throw error;
      }
      if (!follow || jobEnded || (chosen && attempts[0]?.finishedAt)) return;
    }
  } finally {
    launcher.close();
  }
}
