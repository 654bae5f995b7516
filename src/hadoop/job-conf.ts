import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { Phase } from '../planning/types.ts';
import type { PastRun } from '../profiling/past-run.ts';
import { normalisePath, withoutDates } from '../profiling/paths.ts';
import { maskSecrets } from '../batch/secrets.ts';
import { jobDefaults } from './job-defaults.ts';
import { list, optionalText, text, under } from './reply.ts';
import { numberSetting, type Properties, setting } from './site.ts';

const inputNames = ['mapreduce.input.fileinputformat.inputdir', 'mapred.input.dir'];
const multipleInputsName = 'mapreduce.input.multipleinputs.dir.formats';
const outputNames = ['mapreduce.output.fileoutputformat.outputdir', 'mapred.output.dir'];
const classNames = [
  'mapreduce.job.map.class',
  'mapred.mapper.class',
  'mapreduce.job.reduce.class',
  'mapred.reducer.class',
];
const streamingNames = ['stream.map.streamprocessor', 'stream.reduce.streamprocessor'];

/** A job's configuration may hold secrets, so only these settings are read at all. */
const allowedNames = new Set([...inputNames, multipleInputsName, ...outputNames, ...classNames, ...streamingNames]);
const sizingPattern =
  /^(mapreduce\.(job\.(tags|running\.|reduce\.slowstart\.|heap\.)|(map|reduce)\.(memory\.|java\.opts))|mapred\.child\.java\.opts|yarn\.(app\.mapreduce\.am\.resource\.mb|resourcemanager\.scheduler\.class|.*-allocation))/;

const property = z.object({ name: text, value: optionalText });

/** A reply has about a thousand properties, so the unwanted ones are dropped before the rest are checked. */
function allowedOnly(rows: unknown): unknown[] {
  return [rows].flat().filter((row) => {
    const name = String((row as { name?: unknown } | null | undefined)?.name);
    return allowedNames.has(name) || sizingPattern.test(name);
  });
}

type Limits = Pick<Phase, 'containerMb' | 'runningLimit'>;
type ConfFacts = Pick<
  PastRun,
  'tags' | 'masterMb' | 'slowStart' | 'inputPaths' | 'outputPaths' | 'driverClass' | 'fingerprint'
> & { mapLimits: Limits; reduceLimits: Limits };

function inputPathsOf(conf: Properties): string[] {
  // Hadoop escapes the commas inside a path, as in /logs/{a\,b}.
  const plain = (setting(conf, ...inputNames) ?? '').split(/(?<!\\),/).map((path) => path.replace(/\\([,\\])/g, '$1'));
  const withFormats = (setting(conf, multipleInputsName) ?? '').split(/;[\w.$]+,?/);
  return [...new Set([...plain, ...withFormats])].filter(Boolean).map(maskSecrets);
}

function factsOf(conf: Properties): ConfFacts {
  const { tags, masterMb, slowStart, mapMb, reduceMb, mapLimit } = jobDefaults(conf);
  const inputPaths = inputPathsOf(conf);
  const outputPaths = [setting(conf, ...outputNames) ?? []].flat().map(maskSecrets);
  const classes = classNames.flatMap((name) => conf.get(name) ?? []);
  const scripts = streamingNames.flatMap((name) => conf.get(name) ?? []);
  const identity = [
    classes,
    // Streaming keeps its commands URL-encoded.
    scripts.map((script) => withoutDates(maskSecrets(new URLSearchParams(`x=${script}`).get('x') ?? ''))),
    [...new Set(inputPaths.map(normalisePath))].sort(),
    outputPaths.map(normalisePath),
  ];
  return {
    tags,
    masterMb,
    slowStart,
    inputPaths,
    outputPaths,
    driverClass: classes.find((name) => !name.startsWith('org.apache.hadoop.mapred'))?.replace(/\$.*/, ''),
    fingerprint: createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 16),
    mapLimits: { containerMb: mapMb, runningLimit: mapLimit },
    reduceLimits: {
      containerMb: reduceMb,
      runningLimit: numberSetting(conf, 'mapreduce.job.running.reduce.limit') || undefined,
    },
  };
}

export const confReply = under('conf', z.object({ property: z.preprocess(allowedOnly, list(property)) })).transform(
  (conf) => factsOf(new Map(conf.property.map(({ name, value }) => [name, value]))),
);
