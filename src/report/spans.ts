import type { PastRun } from '../profiling/past-run.ts';
import type { Attempt, JobPlan, OwnedApplication } from '../store/rows.ts';
import type { Span } from './types.ts';

/** An attempt with what is known of its work on the cluster. */
export interface AttemptRecord extends Attempt {
  applications: (OwnedApplication & { pastRun?: PastRun })[];
}

export interface PlannedTimes extends Pick<JobPlan, 'releaseAt' | 'mapsStartAt' | 'mapsEndAt' | 'finishAt'> {
  maps: number;
  reduces: number;
}

const isDrawable = (span: Span): boolean => span.to > span.from;

/** The parts of spans that lie between two times. */
export function clipSpans(spans: Span[], from: number, to = Infinity): Span[] {
  return spans
    .map((span) => ({ ...span, from: Math.max(span.from, from), to: Math.min(span.to, to) }))
    .filter(isDrawable);
}

export function plannedSpans({ releaseAt, mapsStartAt, mapsEndAt, finishAt, maps, reduces }: PlannedTimes): Span[] {
  if (maps + reduces === 0) return [{ kind: 'other', from: releaseAt, to: finishAt }];
  const spans: Span[] = [
    { kind: 'overhead', from: releaseAt, to: mapsStartAt },
    { kind: 'maps', from: mapsStartAt, to: mapsEndAt },
    { kind: reduces > 0 ? 'reduces' : 'overhead', from: mapsEndAt, to: finishAt },
  ];
  return spans.filter(isDrawable);
}

/** The whole attempt first, then the phases that are drawn over it. */
export function attemptSpans(attempt: AttemptRecord, now: number): Span[] {
  const whole = { from: attempt.createdAt, to: attempt.finishedAt ?? now };
  if (attempt.state === 'unstarted') return [];
  if (attempt.state === 'failed' || attempt.state === 'lost') return [{ kind: 'failed', ...whole }];
  const phases = attempt.applications.flatMap((application) => phaseSpans(application, attempt, whole.to));
  const awaitsCluster = attempt.applications.some((application) => application.state === 'accepted');
  const kind = phases.length > 0 || awaitsCluster ? 'overhead' : 'other';
  return [{ kind, ...whole }, ...clipSpans(phases, whole.from, whole.to)];
}

/** From JobHistory once it has been read, and until then from what the agent saw while polling. */
function phaseSpans(application: AttemptRecord['applications'][number], attempt: AttemptRecord, end: number): Span[] {
  const { firstTaskAt, lastMapAt, lastTaskAt } = application.pastRun ?? {};
  if (firstTaskAt && lastTaskAt) return mapsThenReduces(firstTaskAt, lastMapAt ?? firstTaskAt, lastTaskAt);
  const from = application.launchedAt ?? application.startedAt;
  if (from === undefined || application.state === 'accepted') return [];
  const to = application.finishedAt ?? end;
  const progress = application === attempt.applications.at(-1) ? attempt.progress : undefined;
  if (progress?.mapsEndedAt && progress.reduces?.total !== 0) return mapsThenReduces(from, progress.mapsEndedAt, to);
  const inMaps = progress?.maps && (application.state === 'running' || progress.reduces?.total === 0);
  return [{ kind: inMaps ? 'maps' : 'other', from, to }];
}

function mapsThenReduces(from: number, mapsEnd: number, to: number): Span[] {
  return [
    { kind: 'maps', from, to: mapsEnd },
    { kind: 'reduces', from: mapsEnd, to },
  ];
}
