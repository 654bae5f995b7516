import { DateTime } from 'luxon';
import { barePath } from '../profiling/paths.ts';
import { median } from '../profiling/statistics.ts';
import { formatBytes, formatDuration, formatTable, plural, printable } from '../report/format.ts';
import type { NightAnalysis } from './analyze.ts';
import type { Candidate } from './candidates.ts';
import type { HistoryAnalysis } from './gather.ts';

const candidatesShown = 10;
/** Past this, something that the model cannot see shaped the night. */
const tolerableError = 0.25;

function signedPercent(share: number): string {
  const percent = Math.round(share * 100);
  return `${percent > 0 ? '+' : ''}${percent}%`;
}

function nightsTable(nights: NightAnalysis[]): string {
  return formatTable(
    ['NIGHT', 'JOBS', 'TOOK', 'MODEL*', 'MODEL ERROR', 'WARPBEAM*', 'WITH TUNING*'],
    nights.map((night) => [
      DateTime.fromMillis(night.startedAt).toFormat('yyyy-MM-dd HH:mm'),
      `${night.jobs}${night.failedJobs > 0 ? ` (${night.failedJobs} failed)` : ''}`,
      formatDuration(night.actual.makespanSeconds),
      formatDuration(night.replayed.makespanSeconds),
      signedPercent(night.modelError),
      formatDuration(night.planned.makespanSeconds),
      formatDuration(night.tuned.makespanSeconds),
    ]),
  );
}

/** Plans are held against the replay and not the real night, so that the model's error is not counted as a gain. */
function verdict(nights: NightAnalysis[]): string[] {
  const change = (plan: 'planned' | 'tuned', figure: keyof NightAnalysis['actual']): string =>
    signedPercent(median(nights.map((night) => night[plan][figure] / night.replayed[figure] - 1 || 0)) ?? 0);
  const doubtful = nights.filter((night) => Math.abs(night.modelError) > tolerableError).length;
  return [
    'Estimated change on a typical night, against MODEL:',
    `  length of the night   ${change('planned', 'makespanSeconds')}, or ${change('tuned', 'makespanSeconds')} with tuning`,
    `  mean job completion   ${change('planned', 'meanCompletionSeconds')}, or ${change('tuned', 'meanCompletionSeconds')} with tuning`,
    'This takes jobs to be independent unless their paths connect them. History cannot see tables or side files.',
    ...(doubtful > 0
      ? [
          `The model is far off on ${plural(doubtful, 'night')}: other tenants, or a cluster of another size, can cause that.`,
        ]
      : []),
  ];
}

function candidatesText(candidates: Candidate[]): string[] {
  if (candidates.length === 0) return ['No job would gain from another reducer count.'];
  const rows = candidates
    .slice(0, candidatesShown)
    .map((job) => [
      job.name.slice(0, 40),
      job.output && barePath(job.output),
      `${job.reduces} -> ${job.advisedReduces}`,
      formatDuration(job.savedSeconds),
    ]);
  return [
    'Release these for tuning first, with `reduces: auto`, where the answer does not depend on the reducer count:',
    formatTable(['JOB', 'OUTPUT', 'REDUCERS', 'SAVES ALONE*'], rows),
    ...(candidates.length > rows.length ? [`and ${candidates.length - rows.length} more in --json`] : []),
  ];
}

export function analysisText({ user, queue, capacityMb, nights, candidates }: HistoryAnalysis): string {
  if (nights.length === 0) {
    return `JobHistory has no finished jobs of ${printable(user)}. If they run as another user, set hadoop.user.`;
  }
  return [
    printable(
      `${plural(nights.length, 'night')} of ${user} in queue ${queue} (${formatBytes(capacityMb * 1024 ** 2)})`,
    ),
    '',
    nightsTable(nights),
    "* Simulated, from each night's own task times. MODEL submits the jobs as they were submitted.",
    '',
    ...verdict(nights),
    '',
    ...candidatesText(candidates),
  ].join('\n');
}
