import { randomUUID } from 'node:crypto';
import { lstatSync, readdirSync, readlinkSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseBatch } from '../batch/load.ts';
import { resolveBatch } from '../batch/resolve.ts';
import { maskSecrets } from '../batch/secrets.ts';
import { InputError } from '../errors.ts';
import { readText } from '../input/text.ts';
import { makePrivateDirectory } from '../store/database.ts';
import { raiseEvent } from '../store/events.ts';
import { enqueueRun } from '../store/runs.ts';
import type { AgentContext } from './context.ts';

const quietMs = 2000;
const batchFileName = /^[^.].*\.(ya?ml|json)$/i;
const takenFileName = /^\.taken-([0-9a-f-]{36})-(.*)$/s;

/** Queues the batch files that have been dropped into the spool directory. */
export function takeSpooledFiles(context: AgentContext): void {
  const { spoolDir } = context.config;
  makePrivateDirectory(spoolDir);
  for (const name of readdirSync(spoolDir).sort()) {
    if (takenFileName.test(name)) {
      enqueueTaken(context, name);
    } else if (batchFileName.test(name) && isComplete(join(spoolDir, name))) {
      // The id in the new name becomes the run's origin, so a crash on either side of the commit queues it once.
      const taken = `.taken-${randomUUID()}-${name}`;
      renameSync(join(spoolDir, name), join(spoolDir, taken));
      enqueueTaken(context, taken);
    }
  }
}

function isComplete(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats || Math.abs(Date.now() - stats.mtimeMs) < quietMs) return false;
  return !stats.isFile() || !isOpenAnywhere(realpathSync(path));
}

/** Half a YAML file is often valid YAML, so a writer that has merely paused must be noticed. */
function isOpenAnywhere(path: string): boolean {
  const orNothing = <T>(read: () => T): T | undefined => {
    try {
      return read();
    } catch {
      return undefined;
    }
  };
  return readdirSync('/proc')
    .filter((entry) => /^\d+$/.test(entry))
    .some((pid) =>
      orNothing(() => readdirSync(`/proc/${pid}/fd`))?.some(
        (descriptor) => orNothing(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`)) === path,
      ),
    );
}

function enqueueTaken(context: AgentContext, takenName: string): void {
  const { db, config, log } = context;
  const [, id = '', name = ''] = takenFileName.exec(takenName)!;
  const path = join(config.spoolDir, takenName);
  try {
    const stats = lstatSync(path);
    if (!stats.isFile() || stats.uid !== process.getuid?.()) {
      throw new InputError("only a plain file that belongs to the agent's user is taken", { file: name });
    }
    const spec = parseBatch(readText(path), join(config.spoolDir, name));
    const origin = `spool:${id}`;
    const { run } = enqueueRun(db, resolveBatch(spec, config.policies, { startAt: Date.now() }), {
      kind: 'submitted',
      origin,
    });
    if (run.origin !== origin) throw new InputError(`${run.batch} for ${run.date} is still unfinished`, { file: name });
    rmSync(path);
    log.info(`queued ${run.batch} for ${run.date} from the spool`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const rejected = join(config.spoolDir, 'rejected');
    makePrivateDirectory(rejected);
    const aside = join(rejected, `${id.slice(0, 8)}-${name}`);
    writeFileSync(`${aside}.reason`, `${error.message}\n`, { mode: 0o600 });
    const message = maskSecrets(`a spooled batch was set aside as ${aside}: ${error.message}`);
    raiseEvent(db, 'not-started', `spool:${id}`, message);
    renameSync(path, aside);
    log.warn(message);
  }
}
