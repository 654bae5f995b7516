import { DateTime } from 'luxon';
import picomatch from 'picomatch';
import { batchDefaults, jobDefaults } from '../config/defaults.ts';
import type { Policy } from '../config/types.ts';
import { InputError } from '../errors.ts';
import { commandKey } from '../profiling/identity.ts';
import { isoDay, machineTimezone } from './dates.ts';
import { checkJobName, commandBatchName } from './names.ts';
import { dateFiller } from './placeholders.ts';
import { firstSet, toBatchSettings } from './settings.ts';
import type { BatchSpec, JobSettings, JobSpec, ResolvedBatch, ResolvedJob } from './types.ts';
import { dayMs, instantOf } from './wall-clock.ts';

type Fill = (text: string) => string;

export function resolveBatch(
  spec: BatchSpec,
  policies: Policy[],
  run: { startAt: number; date?: string },
): ResolvedBatch {
  const { name, timezone } = spec;
  const date = run.date ?? DateTime.fromMillis(run.startAt, { zone: timezone }).toFormat(isoDay);
  const fill = dateFiller(date, timezone);
  const deadlineAt = deadlineFinder(run.startAt, timezone);

  const applying = policies
    .filter(({ match }) => globMatcher(match.batch)(name))
    .map(({ match, order, objective, slots, ...settings }) => ({
      matchesJob: globMatcher(match.job),
      forBatch: { order, objective, slots },
      forJob: fillSettings(settings, fill),
    }))
    .filter(({ matchesJob }) => spec.jobs.some((job) => matchesJob(job.name)));

  const jobs = spec.jobs.map((typed): ResolvedJob => {
    const job = typed.verbatim ? typed : fillJob(typed, fill);
    const fromPolicies = applying.filter(({ matchesJob }) => matchesJob(job.name)).map(({ forJob }) => forJob);
    const { deadline, ...resolved } = firstSet<JobSettings>([job, ...fromPolicies, jobDefaults]) as JobSpec;
    // A floor and a ceiling from different places can cross. More reducers than allowed is the riskier side.
    if (resolved.minReduces && resolved.maxReduces)
      resolved.minReduces = Math.min(resolved.minReduces, resolved.maxReduces);
    return deadline ? { ...resolved, deadlineAt: deadlineAt(deadline) } : resolved;
  });
  const settings = firstSet([toBatchSettings(spec), ...applying.map(({ forBatch }) => forBatch)]);
  return { name, date, timezone, ...batchDefaults, ...settings, jobs };
}

/** The one-job batch behind `submit -- hadoop jar …`. With no name, the job gets one that lasts from night to night. */
export function commandBatch(words: string[], { name, ...settings }: JobSettings & { name?: string }): BatchSpec {
  if (!words[0]) throw new InputError('no command was given; put one after --');
  const job: JobSpec = {
    ...settings,
    name: checkJobName(name ?? commandKey({ kind: 'command', words })),
    step: { kind: 'command', words },
    after: [],
    inputs: [],
    outputs: [],
    waitFor: [],
    verbatim: true,
  };
  return { name: commandBatchName, file: '', timezone: machineTimezone(), jobs: [job] };
}

/** Names are not paths, so `*` crosses a slash and matches a leading dot. */
function globMatcher(glob?: string): (name: string) => boolean {
  if (glob === undefined) return () => true;
  const isMatch = picomatch(glob, { bash: true, dot: true });
  return (name) => isMatch(name);
}

function fillSettings<Settings extends JobSettings>(settings: Settings, fill: Fill): Settings {
  const { cwd, env } = settings;
  return {
    ...settings,
    cwd: cwd && fill(cwd),
    env: env && Object.fromEntries(Object.entries(env).map(([key, value]) => [key, fill(value)])),
  };
}

function fillJob(job: JobSpec, fill: Fill): JobSpec {
  const { step } = job;
  return {
    ...fillSettings(job, fill),
    step: step.kind === 'shell' ? { ...step, script: fill(step.script) } : { ...step, words: step.words.map(fill) },
    inputs: job.inputs.map(fill),
    outputs: job.outputs.map(fill),
    waitFor: job.waitFor.map(fill),
  };
}

/** A time of day means the first such time after the start. */
function deadlineFinder(startAt: number, timezone: string): (deadline: NonNullable<JobSettings['deadline']>) => number {
  const startDay = DateTime.fromMillis(startAt, { zone: timezone }).toFormat(isoDay);
  const found = new Map<string, number>();
  const next = (timeOfDay: string): number => {
    const wall = Date.parse(`${startDay}T${timeOfDay}Z`);
    const today = instantOf(wall, timezone);
    return today > startAt ? today : instantOf(wall + dayMs, timezone);
  };
  return (deadline) => {
    if ('afterSeconds' in deadline) return startAt + Math.round(deadline.afterSeconds * 1000);
    const at = found.get(deadline.timeOfDay) ?? next(deadline.timeOfDay);
    found.set(deadline.timeOfDay, at);
    return at;
  };
}
