import {
  currentName,
  type HadoopWords,
  mapsKey,
  readHadoopWords,
  reducesKey,
  type TypedProperty,
} from './hadoop-words.ts';
import type { Injection, Step } from './types.ts';

export interface Injected {
  step: Step;
  overlay: Record<string, string>;
  /** The `--config DIR` that was taken out of the command, since it would beat the overlay. Build the overlay on it. */
  confDir?: string;
}

const tagsKey = 'mapreduce.job.tags';
/** YARN refuses an application that has more. */
const mostTags = 10;

function hadoopWordsOf(step: Step): HadoopWords | undefined {
  return step.kind === 'command' ? readHadoopWords(step.words) : undefined;
}

export function isHadoopJob(step: Step): boolean {
  return hadoopWordsOf(step) !== undefined;
}

/** What the user's own options set, under current names. The last one wins, as in Hadoop. */
export function typedProperties(step: Step): Record<string, string> {
  return Object.fromEntries(hadoopWordsOf(step)?.properties.map(({ key, value }) => [key, value]) ?? []);
}

/** Delivers our properties without undoing what the user typed: only their tags and task counts are edited. */
export function injectProperties(
  step: Step,
  properties: Record<string, string>,
  inject: Injection = 'overlay',
): Injected {
  if (inject === 'none') return { step, overlay: {} };
  const hadoop = hadoopWordsOf(step);
  if (step.kind === 'shell' || !hadoop) return { step, overlay: properties };

  const words = [...step.words];
  const untyped: Record<string, string> = {};
  for (const [key, ours] of Object.entries(properties)) {
    const typed = hadoop.properties.filter((property) => property.key === currentName(key));
    if (typed.length === 0) untyped[key] = ours;
    for (const { index, value: theirs, replacement } of edits(typed, ours)) {
      const word = words[index] ?? '';
      words[index] = word.slice(0, word.length - theirs.length) + replacement;
    }
  }

  if (inject === 'args') {
    words.splice(hadoop.optionsIndex, 0, ...Object.entries(untyped).map(([key, value]) => `-D${key}=${value}`));
    return { step: { kind: 'command', words }, overlay: {} };
  }
  // A driver without ToolRunner ignores typed options, so the tag travels both ways.
  const overlay = properties[tagsKey] === undefined ? untyped : { ...untyped, [tagsKey]: properties[tagsKey] };
  if (hadoop.configIndex === undefined || Object.keys(overlay).length === 0)
    return { step: { kind: 'command', words }, overlay };
  const [, confDir] = words.splice(hadoop.configIndex, 2);
  return { step: { kind: 'command', words }, overlay, confDir };
}

function edits(typed: TypedProperty[], ours: string): (TypedProperty & { replacement: string })[] {
  const last = typed.at(-1);
  if (last?.key === tagsKey) return [{ ...last, replacement: mergeTags(last.value, ours) }];
  if (last?.key === mapsKey) return [{ ...last, replacement: ours }];
  // Going to or from no reducers changes what the job computes.
  if (last?.key !== reducesKey || Number(ours) === 0 || typed.some(({ value }) => Number(value) === 0)) return [];
  return typed.map((property) => ({ ...property, replacement: ours }));
}

/** With no room left, theirs stay as they are, and the attempt is tracked by the ids that its client logs. */
function mergeTags(theirs: string, ours: string): string {
  const split = (list: string): string[] =>
    list
      .split(',')
      .map((tag) => tag.trim().toLowerCase())
      .filter(Boolean);
  const present = new Set(split(theirs));
  const added = split(ours)
    .filter((tag) => !present.has(tag))
    .slice(0, Math.max(0, mostTags - present.size));
  return [theirs, ...added].filter(Boolean).join(',');
}
