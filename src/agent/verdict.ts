import type { DriverReport } from '../launch/types.ts';
import { isLive } from '../store/attempts.ts';
import type { Attempt, OwnedApplication } from '../store/rows.ts';
import type { AttemptOutcome } from '../store/states.ts';

export interface Evidence extends Pick<Attempt, 'stopCause' | 'launchError'> {
  driver: DriverReport;
  applications: OwnedApplication[];
  /** The ResourceManager restarted during the attempt, and may have forgotten an application that we never saw. */
  mayBeIncomplete: boolean;
}

export interface Verdict {
  outcome: AttemptOutcome;
  reason?: string;
  /** False wherever the work may in fact have been done. */
  mayRetry?: boolean;
}

/** Undefined while the driver or any of its applications may still be alive. */
export function judge(evidence: Evidence): Verdict | undefined {
  const { driver, applications, stopCause } = evidence;
  const { state } = driver;
  if (state.kind === 'running' || state.kind === 'unclaimed' || applications.some(isLive)) return undefined;
  if (state.kind === 'never-started' && applications.length === 0) return neverStarted(evidence);

  const exitCode = state.kind === 'exited' ? state.code : undefined;
  const ending =
    exitCode === undefined ? 'the driver is gone and left no exit status' : `the driver exited ${exitCode}`;
  const facts = [ending, ...describeApplications(applications)].join('; ');
  const allSucceeded = applications.every((application) => application.state === 'succeeded');
  const anyUnknown = applications.some((application) => application.state === 'unknown');
  const mayBeDone =
    anyUnknown || (allSucceeded && (applications.length > 0 || exitCode === 0 || evidence.mayBeIncomplete));

  // A driver that was told to stop may exit 0 with its work half done.
  if (stopCause === 'cancel') return { outcome: 'cancelled', reason: `cancelled: ${facts}` };
  if (stopCause === 'timeout') return { outcome: 'failed', reason: `timed out: ${facts}`, mayRetry: !mayBeDone };
  if (driver.ranLocally) {
    return {
      outcome: 'failed',
      reason: 'it ran on the edge node and not on YARN; `warpbeam doctor` says what to mend',
    };
  }
  if (exitCode === undefined || anyUnknown) return { outcome: 'lost', reason: facts };
  if (exitCode === 0 && allSucceeded) return { outcome: 'succeeded' };
  return { outcome: 'failed', reason: facts, mayRetry: !mayBeDone };
}

function neverStarted({ stopCause, launchError }: Evidence): Verdict {
  if (stopCause === 'cancel') return { outcome: 'cancelled', reason: 'cancelled before it started' };
  if (launchError) return { outcome: 'failed', reason: `it could not be launched: ${launchError}`, mayRetry: true };
  return { outcome: 'unstarted', reason: 'the launch was cut short, and is proven not to have started' };
}

function describeApplications(applications: OwnedApplication[]): string[] {
  const others = applications.filter((application) => application.state !== 'succeeded');
  if (others.length === 0) return applications.length > 0 ? ['all its applications succeeded'] : [];
  return others.map(({ id, state, diagnostics }) =>
    state === 'unknown' ? `YARN no longer knows how ${id} ended` : `${id} ${state}${diagnostics && `: ${diagnostics}`}`,
  );
}
