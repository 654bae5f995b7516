import * as z from 'zod';
import type { PastRun } from '../profiling/past-run.ts';
import { sum } from '../profiling/statistics.ts';
import { amount, list, text, under } from './reply.ts';

const counter = z.object({ name: text, totalCounterValue: amount, mapCounterValue: amount });
const group = z.object({ counterGroupName: text, counter: list(counter) });

interface CounterFacts {
  sizes: Pick<PastRun, 'inputBytes' | 'shuffleBytes' | 'reduceInputGroups'>;
  /** As granted, which the job's configuration may not say. */
  mapMb?: number;
  reduceMb?: number;
}

function factsOf(groups: z.infer<typeof group>[]): CounterFacts {
  const countersOf = (name: string): z.infer<typeof counter>[] =>
    groups.find((row) => row.counterGroupName === `org.apache.hadoop.mapreduce.${name}`)?.counter ?? [];
  const total = (groupName: string, name: string): number | undefined =>
    countersOf(groupName).find((row) => row.name === name)?.totalCounterValue;
  const containerMb = (kind: string): number | undefined => {
    const [mbMillis, millis] = [total('JobCounter', `MB_MILLIS_${kind}`), total('JobCounter', `MILLIS_${kind}`)];
    return mbMillis && millis ? Math.round(mbMillis / millis) : undefined;
  };
  // Hive's input formats leave BYTES_READ at 0. FILE_ counts spills and not input.
  const readByMaps = countersOf('FileSystemCounter').filter((row) => /^(?!FILE_).+_BYTES_READ$/.test(row.name));
  // The maps also read their own split descriptions.
  const otherBytes =
    sum(readByMaps.map((row) => row.mapCounterValue ?? 0)) - (total('TaskCounter', 'SPLIT_RAW_BYTES') ?? 0);
  const inputBytes = total('lib.input.FileInputFormatCounter', 'BYTES_READ');
  return {
    sizes: {
      inputBytes: inputBytes || Math.max(0, otherBytes) || undefined,
      shuffleBytes:
        total('TaskCounter', 'REDUCE_SHUFFLE_BYTES') ?? total('TaskCounter', 'MAP_OUTPUT_MATERIALIZED_BYTES'),
      reduceInputGroups: total('TaskCounter', 'REDUCE_INPUT_GROUPS'),
    },
    mapMb: containerMb('MAPS'),
    reduceMb: containerMb('REDUCES'),
  };
}

export const countersReply = under('jobCounters', z.object({ counterGroup: list(group) })).transform((reply) =>
  factsOf(reply.counterGroup),
);
