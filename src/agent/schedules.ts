import { resolveBatch } from '../batch/resolve.ts';
import { nextSlot, slotsBetween } from '../batch/schedule.ts';
import type { BatchSpec, Schedule } from '../batch/types.ts';
import { plural } from '../report/format.ts';
import { inTransaction } from '../store/database.ts';
import { raiseEvent } from '../store/events.ts';
import { enqueueRun, selectRuns, unfinishedRun } from '../store/runs.ts';
import { getSetting, setSetting, type Settings } from '../store/settings.ts';
import type { AgentContext } from './context.ts';

type Slot = ReturnType<typeof slotsBetween>[number];
type Scheduled = BatchSpec & { schedule: Schedule };
type Context = Pick<AgentContext, 'db' | 'config' | 'log'>;

/** A slot seen later than this was missed, and is subject to `catch_up`. */
const onTimeMs = 5 * 60_000;

/** Turns the slots that have come into runs. */
export class Scheduler {
  private readonly batches: Scheduled[];
  private nextDue = -Infinity;

  constructor(
    private readonly context: Context,
    batches: BatchSpec[],
  ) {
    this.batches = batches.filter((batch): batch is Scheduled => batch.schedule !== undefined);
  }

  tick(now: number): void {
    if (now < this.nextDue) return;
    const { db } = this.context;
    inTransaction(db, () => {
      const before = new Map(Object.entries(getSetting(db, 'scheduledUntil') ?? {}));
      const after = this.batches.map((batch): [string, Settings['scheduledUntil'][string]] => {
        const schedule = `${batch.schedule.cron} ${batch.timezone}`;
        const mark = before.get(batch.name);
        // A new or changed schedule starts now: catching up on it could repeat a night that has already run.
        if (mark?.schedule !== schedule) return [batch.name, { schedule, until: now }];
        const slots = slotsBetween(batch.schedule, batch.timezone, mark.until, now);
        this.take(batch, slots, now);
        return [batch.name, { schedule, until: slots.at(-1)?.at ?? mark.until }];
      });
      setSetting(db, 'scheduledUntil', Object.fromEntries(after));
    });
    this.nextDue = Math.min(
      ...this.batches.map((batch) => nextSlot(batch.schedule, batch.timezone, now)?.at ?? Infinity),
    );
  }

  private take(batch: Scheduled, slots: Slot[], now: number): void {
    const { catchUp } = batch.schedule;
    const latest = slots.slice(-1).filter((slot) => catchUp !== 'none' || now - slot.at <= onTimeMs);
    const taken = catchUp === 'all' ? slots : latest;
    const missed = slots.slice(0, slots.length - taken.length);
    if (missed.length > 0) {
      const [first, last] = [missed[0]!, missed.at(-1)!];
      const remedy = `warpbeam backfill ${batch.name} --from ${first.date} --to ${last.date}`;
      this.reportUnrun(
        batch,
        last,
        `missed ${plural(missed.length, 'slot')} while the agent was down; to run: ${remedy}`,
      );
    }
    const overlaps = batch.schedule.overlap === 'skip' && unfinishedRun(this.context.db, batch.name);
    for (const slot of taken) {
      if (overlaps)
        this.reportUnrun(batch, slot, `skipped its ${slot.key} slot, since its run for ${overlaps.date} is unfinished`);
      else this.enqueue(batch, slot);
    }
  }

  private enqueue(batch: Scheduled, slot: Slot): void {
    const { db, config, log } = this.context;
    const byHand = "WHERE batch = ? AND date = ? AND kind != 'scheduled' AND (finishedAt IS NULL OR finishedAt >= ?)";
    if (selectRuns(db, byHand, batch.name, slot.date, slot.at).length > 0) {
      log.info(`${batch.name}: the ${slot.key} slot is covered by a run that was started by hand`);
      return;
    }
    const resolved = resolveBatch(batch, config.policies, { startAt: slot.at, date: slot.date });
    const { created } = enqueueRun(db, resolved, {
      kind: 'scheduled',
      file: batch.file,
      origin: `slot:${batch.name}/${slot.key}`,
    });
    if (created) log.info(`queued ${batch.name} for its ${slot.key} slot`);
  }

  private reportUnrun(batch: Scheduled, slot: Slot, what: string): void {
    const message = `${batch.name} ${what}`;
    this.context.log.warn(message);
    raiseEvent(this.context.db, 'not-started', `${batch.name}/${slot.key}`, message, {
      run: { batch: batch.name, date: slot.date },
    });
  }
}
