import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { selectAttempts, updateAttempt } from '../store/attempts.ts';
import { inTransaction, sql } from '../store/database.ts';
import { prunePastRuns } from '../store/history.ts';
import type { AgentContext } from './context.ts';

const directoriesAtOnce = 200;

/** Removes what has outlived its retention. Nothing unfinished is touched. */
export async function prune(context: Pick<AgentContext, 'db' | 'config' | 'launcher' | 'problems'>): Promise<void> {
  const { db, config, launcher, problems } = context;
  const logsBefore = Date.now() - config.retention.logsSeconds * 1000;
  const historyBefore = Date.now() - config.retention.historySeconds * 1000;

  // A run that is about to be forgotten must not leave its directories behind.
  const expired = 'WHERE logsRemoved = 0 AND finishedAt < ?';
  const before = Math.max(logsBefore, historyBefore);
  for (const host of sql<string>(db, `SELECT DISTINCT host FROM attempts ${expired}`).pluck().all(before)) {
    await problems.guard(`pruning on ${host}`, async () => {
      for (;;) {
        const tags = selectAttempts(db, `${expired} AND host = ? LIMIT ${directoriesAtOnce}`, before, host).map(
          ({ tag }) => tag,
        );
        if (tags.length === 0) return;
        await launcher.remove(host, tags);
        inTransaction(db, () => tags.forEach((tag) => updateAttempt(db, tag, { logsRemoved: 1 })));
      }
    });
  }

  sql(db, 'DELETE FROM usage WHERE at < ?').run(logsBefore);
  sql(db, 'DELETE FROM events WHERE createdAt < ?').run(historyBefore);
  sql(db, 'DELETE FROM runs WHERE finishedAt < ?').run(historyBefore);
  prunePastRuns(db, historyBefore);
  for (const name of readdirSync(config.stateDir).filter((entry) => /^agent\d+\.log$/.test(entry))) {
    const rotated = join(config.stateDir, name);
    if (statSync(rotated).mtimeMs < logsBefore) rmSync(rotated);
  }
}
