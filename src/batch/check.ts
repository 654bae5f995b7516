import { existsSync } from 'node:fs';
import type { Config } from '../config/types.ts';
import { InputError } from '../errors.ts';
import { plural, printable } from '../report/format.ts';
import { batchFiles, checkDistinctNames, findBatch } from './load.ts';
import { resolveBatch } from './resolve.ts';
import { nextSlot } from './schedule.ts';
import { maskSecrets, maskStep } from './secrets.ts';
import type { BatchSpec, ResolvedBatch, ResolvedJob, Schedule } from './types.ts';

/** A batch as it would run now. Commands are masked, and only the names of variables are shown. */
interface CheckedBatch extends Omit<ResolvedBatch, 'jobs'> {
  file: string;
  schedule?: Schedule;
  nextSlot?: string;
  jobs: (Omit<ResolvedJob, 'step' | 'env'> & { command: string; env: string[] })[];
}

export interface CheckResult {
  ok: boolean;
  configFile?: string;
  batches: CheckedBatch[];
  problems: string[];
  warnings: string[];
}

/** Reads every batch, going on past a bad one. It connects to nothing. */
export function checkFiles(config: Config, wanted: string[], now: number): CheckResult {
  const problems: string[] = [];
  const attempt = <Value>(read: () => Value): Value[] => {
    try {
      return [read()];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(error.message);
      return [];
    }
  };
  const specs = batchFiles(wanted.length > 0 ? wanted : config.batches).flatMap((name) =>
    attempt(() => findBatch(config, name)),
  );
  if (wanted.length === 0) attempt(() => checkDistinctNames(specs));
  return {
    ok: problems.length === 0,
    configFile: config.file,
    batches: specs.map((spec) => describe(spec, config, now)),
    problems,
    warnings: [...missingFiles(config), ...unseenSchedules(specs, config)],
  };
}

export function checkText({ configFile, batches, problems, warnings }: CheckResult): string {
  const batchLines = batches.map(({ file, name, jobs, nextSlot, timezone }) => {
    const next = nextSlot ? `, next at ${nextSlot.replace('T', ' ')} ${timezone}` : '';
    return `ok  ${file}: batch ${name}, ${plural(jobs.length, 'job')}${next}`;
  });
  return [
    configFile ? `ok  ${configFile}` : 'ok  no config file, so the defaults apply',
    ...batchLines,
    ...warnings.map((warning) => `warning: ${warning}`),
    ...(problems.length > 0 ? [`${plural(problems.length, 'file')} to mend`] : []),
  ]
    .map(printable)
    .join('\n');
}

function describe(spec: BatchSpec, config: Config, now: number): CheckedBatch {
  const { file, schedule, timezone } = spec;
  const { jobs, ...batch } = resolveBatch(spec, config.policies, { startAt: now });
  return {
    ...batch,
    file,
    schedule,
    nextSlot: schedule && nextSlot(schedule, timezone, now)?.key,
    jobs: jobs.map(({ step, env, ...job }) => ({
      ...job,
      inputs: job.inputs.map(maskSecrets),
      outputs: job.outputs.map(maskSecrets),
      waitFor: job.waitFor.map(maskSecrets),
      command: maskStep(step),
      env: Object.keys(env ?? {}),
    })),
  };
}

/** Only warnings, because a config is often checked on another machine than the one it is for. */
function missingFiles({ hadoop, launch: { ssh } }: Config): string[] {
  const logins = [ssh, ssh?.jump].flatMap((login) => [login?.keyFile, login?.passphraseFile, login?.passwordFile]);
  return [...new Set([hadoop.confDir, hadoop.caFile, hadoop.kerberos?.keytab, ...logins])]
    .filter((path) => path && !existsSync(path))
    .map((path) => `${path} does not exist on this machine`);
}

function unseenSchedules(specs: BatchSpec[], config: Config): string[] {
  const configured = new Set(batchFiles(config.batches));
  return specs
    .filter(({ schedule, file }) => schedule && !configured.has(file))
    .map(({ file }) => `${file} has a schedule, which applies only once the config lists it under batches:`);
}
