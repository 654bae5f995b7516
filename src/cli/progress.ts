import { obstacles } from '../report/activity.ts';
import { formatDuration, printable } from '../report/format.ts';
import { sql, type Store } from '../store/database.ts';
import { getJob, selectJobs } from '../store/jobs.ts';
import { countStates, describeCounts } from '../store/runs.ts';
import { formatJobs, inReleaseOrder, jobLine } from './job-lines.ts';

const redrawEveryMs = 500;

/** Shows a run's progress on standard error: a line for each change, and on a terminal a live table below them. */
export class ProgressDisplay {
  private readonly states = new Map<number, string>();
  private shownRemarks: string[] = [];
  private liveLines = 0;
  private drawnAt = -Infinity;

  constructor(
    private readonly db: Store,
    private readonly runId: number,
    /** Further lines, each shown when it first appears. */
    private readonly remarks: () => string[] = () => [],
  ) {}

  update(): void {
    if (performance.now() - this.drawnAt < redrawEveryMs) return;
    this.drawnAt = performance.now();
    this.draw(process.stderr.isTTY ? this.liveTable() : []);
  }

  finish(): void {
    this.draw([]);
  }

  private draw(table: string[]): void {
    const erase = this.liveLines > 0 ? `\x1b[${this.liveLines}F\x1b[J` : '';
    this.liveLines = table.length;
    process.stderr.write(erase + [...this.news(), ...table].map((line) => `${line}\n`).join(''));
  }

  private news(): string[] {
    const { db } = this;
    const jobs = sql<{ id: number; state: string }>(db, 'SELECT id, state FROM jobs WHERE runId = ?').all(this.runId);
    const changed = jobs.filter(({ id, state }) => state !== (this.states.get(id) ?? 'waiting'));
    for (const { id, state } of changed) this.states.set(id, state);
    const changes = inReleaseOrder(changed.map(({ id }) => getJob(db, id)))
      .filter(({ state }) => state !== 'running' || !process.stderr.isTTY)
      .map(({ name, state, reason }) => `${name} ${state}${reason ? `: ${reason}` : ''}`);
    const before = this.shownRemarks;
    this.shownRemarks = [...obstacles(db), ...this.remarks()];
    const clock = new Date().toTimeString().slice(0, 8);
    return [...this.shownRemarks.filter((line) => !before.includes(line)), ...changes].map(
      (line) => `${clock} ${printable(line)}`,
    );
  }

  private liveTable(): string[] {
    const { db, runId } = this;
    const { rows, columns } = process.stderr;
    const clause = "WHERE runId = ? AND state IN ('running', 'waiting') ORDER BY state, rank NULLS LAST LIMIT ?";
    const jobs = inReleaseOrder(selectJobs(db, clause, runId, Math.max(1, Math.min(20, (rows || 24) - 5))));
    const end = sql<number | null>(
      db,
      "SELECT max(plan ->> 'finishAt') FROM jobs WHERE runId = ? AND finishedAt IS NULL",
    )
      .pluck()
      .get(runId);
    const outlook = end ? `; about ${formatDuration(Math.max(1, Math.round((end - Date.now()) / 1000)))} to go` : '';
    const table = formatJobs(
      jobs.map((job) => jobLine(db, job)),
      'name',
    ).split('\n');
    return ['', ...table, describeCounts(countStates(db, runId)) + outlook].map((line) =>
      line.slice(0, (columns || 80) - 1),
    );
  }
}
