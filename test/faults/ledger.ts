import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** One start of a driver, as the driver itself wrote it down. */
export interface Start {
  job: string;
  tag: string;
  at: number;
  pid: number;
  wrapperPid: number;
  overlapped?: boolean;
  exit?: { code: number; at: number };
}

export function readLedger(home: string): Start[] {
  const starts: Start[] = [];
  const latest = new Map<string, Start>();
  for (const line of readFileSync(join(home, 'ledger'), 'utf8').split('\n').slice(0, -1)) {
    const [event, job, tag, microseconds, ...numbers] = line.split(' ');
    const [at, first, second] = [Number(microseconds) / 1000, ...numbers.map(Number)];
    if (event === 'start') starts.push(latest.set(tag, { job, tag, at, pid: first, wrapperPid: second }).get(tag));
    if (event === 'overlap') latest.get(tag).overlapped = true;
    if (event === 'exit') latest.get(tag).exit = { code: first, at };
  }
  return starts;
}

/** Whether this process is still the one that the ledger means, so that no other is ever killed. */
export function belongsTo(pid: number, tag: string) {
  try {
    return ['environ', 'cmdline'].some((file) => readFileSync(`/proc/${pid}/${file}`, 'latin1').includes(`${tag}\0`));
  } catch {
    return false;
  }
}
