import { barePath, fromHome, isWithin, normalisePath } from '../profiling/paths.ts';
import { readHadoopWords } from './hadoop-words.ts';
import { plainCommands } from './import/plain-commands.ts';
import { type Mention, pathMentions, splitList } from './path-mentions.ts';
import type { ResolvedJob } from './types.ts';

export interface LearnedPaths {
  inputs: string[];
  outputs: string[];
}

export interface PathUse {
  path: string;
  verb: 'reads' | 'writes' | 'may write';
}

/** What the job does with each path tonight, from what it declares, what it names and what earlier nights showed. */
export function pathUses(job: ResolvedJob, learned: LearnedPaths = { inputs: [], outputs: [] }): PathUse[] {
  const commands = job.step.kind === 'shell' ? plainCommands(job.step.script) : undefined;
  const [words = ['true'], second] = commands ?? [];
  if (commands && !second && (commands.length === 0 || readHadoopWords(words))) {
    // Beyond that one job's words it names only logs, which steps may share.
    const named = pathMentions(job).map(({ path }): PathUse => ({ path, verb: 'reads' }));
    return [...pathUses({ ...job, step: { kind: 'command', words } }, learned), ...named];
  }
  const declared = [
    ...[...job.inputs, ...job.waitFor].flatMap(splitList).map((path): PathUse => ({ path, verb: 'reads' })),
    ...job.outputs.flatMap(splitList).map((path): PathUse => ({ path, verb: 'writes' })),
  ];
  const declaredPaths = new Set(declared.map(({ path }) => fromHome(barePath(path))));
  const [read, written] = [learned.inputs.map(nightlyKey), learned.outputs.map(nightlyKey)];

  const verbOf = ({ path, use }: Mention): PathUse['verb'] | undefined => {
    if (job.step.kind === 'shell') return 'may write';
    if (use === 'reads' || use === 'writes') return use;
    const key = read.length + written.length > 0 ? nightlyKey(path) : '';
    if (written.some((output) => isWithin(output, key) || isWithin(key, output))) return 'writes';
    if (read.some((input) => isWithin(input, key))) return 'reads';
    if (use === 'word') return undefined;
    return job.outputs.length > 0 ? 'reads' : 'may write';
  };
  const named = pathMentions(job).flatMap((mention): PathUse[] => {
    const verb = declaredPaths.has(fromHome(barePath(mention.path))) ? undefined : verbOf(mention);
    return verb ? [{ path: mention.path, verb }] : [];
  });

  const tonight = [...declared, ...named];
  const unnamed = (paths: string[], verb: PathUse['verb']): PathUse[] => {
    const covering = paths.length > 0 ? tonight.filter((use) => verb === 'reads' || use.verb !== 'reads') : [];
    const keys = covering.map(({ path }) => nightlyKey(path));
    return paths
      .filter((path) => !keys.some((key) => isWithin(nightlyKey(path), key)))
      .map((path) => ({ path: onAnyNight(path), verb }));
  };
  return [...tonight, ...unnamed(learned.inputs, 'reads'), ...unnamed(learned.outputs, 'writes')];
}

function nightlyKey(path: string): string {
  return fromHome(normalisePath(path));
}

/** A path that the driver made up by itself, as a glob: tonight's date or id cannot be known. */
function onAnyNight(path: string): string {
  const [bare, nightly] = [barePath(path), normalisePath(path)];
  const [first, last] = [nightly.search(/\{(date|id)\}/), nightly.lastIndexOf('}') + 1];
  if (first < 0) return path;
  const [head, tail] = [nightly.slice(0, first), nightly.slice(last)];
  const changing = bare.slice(head.length, bare.length - tail.length).replace(/[^/]+/g, '*');
  return path.slice(0, path.endsWith(bare) ? -bare.length : 0) + head + changing + tail;
}
