import { posix } from 'node:path';
import picomatch from 'picomatch';
import { barePath } from '../profiling/paths.ts';

const globSign = /[*?[{]/;

/** Steps down from a common root. Every spelling of a Hadoop file system shares it; each bucket has its own branch. */
export function pathSegments(path: string): string[] {
  const bucket = /^(?:s3[an]?|gs|abfss?|wasbs?|oss):\/\/(?:[^/:@]+:[^/@]+@)?([^/]+)/i.exec(path)?.[1];
  const bare = barePath(path);
  const absolute = posix.normalize(bare.startsWith('/') ? bare : `/user/*/${bare}`);
  const segments = absolute.split('/').filter(Boolean).slice(0, 100);
  // Braces that hold a slash cannot be matched step by step, so the path counts as all of their directory.
  const broken = segments.findIndex((segment) => segment.lastIndexOf('{') > segment.lastIndexOf('}'));
  return [bucket ? `bucket ${bucket}` : 'files', ...(broken < 0 ? segments : segments.slice(0, broken))];
}

/** The directory that holds whatever the path matches. */
export function withoutGlobs(segments: string[]): string[] {
  const first = segments.findIndex((segment) => globSign.test(segment));
  return first < 0 ? segments : segments.slice(0, first);
}

class Directory<Use> {
  writer?: Use;
  /** Those since the last writer. */
  readers: Use[] = [];
  hasWriterBelow = false;
  readonly named = new Map<string, Directory<Use>>();
  readonly globbed = new Map<string, Directory<Use>>();
}

/** Remembers the latest uses of each path, so that a new use meets only those that no other use stands behind. */
export class PathTree<Use> {
  /** How many entries all the searches so far have looked at. */
  steps = 0;
  private readonly root = new Directory<Use>();
  private readonly matchers = new Map<string, (name: string) => boolean>();

  /** Earlier uses of this path, or of one above or below it, where at least one of the two writes. */
  conflicts(segments: string[], writes: boolean): Use[] {
    const found: Use[] = [];
    const search = (directory: Directory<Use>, depth: number): void => {
      if (directory.writer) found.push(directory.writer);
      if (writes) for (const reader of directory.readers) found.push(reader);
      if (!writes && !directory.hasWriterBelow) return;
      for (const child of this.children(directory, segments[depth])) search(child, depth + 1);
    };
    search(this.root, 0);
    this.steps += found.length;
    return found;
  }

  add(segments: string[], writes: boolean, use: Use): void {
    let directory = this.root;
    for (const segment of segments) {
      directory.hasWriterBelow ||= writes;
      const children = globSign.test(segment) ? directory.globbed : directory.named;
      directory = children.get(segment) ?? new Directory();
      children.set(segment, directory);
    }
    if (writes) {
      // Whatever would conflict with these now conflicts with this writer, which follows them.
      Object.assign(directory, new Directory(), { writer: use });
    } else {
      directory.readers.push(use);
    }
  }

  /** Those that the segment can stand for; with no segment, all. */
  private children({ named, globbed }: Directory<Use>, segment?: string): Directory<Use>[] {
    const exact = segment !== undefined && !globSign.test(segment);
    const candidates = exact ? [...globbed] : [...named, ...globbed];
    this.steps += candidates.length;
    const matching = candidates.filter(([name]) => segment === undefined || this.overlap(name, segment));
    const same = exact ? named.get(segment) : undefined;
    return [...(same ? [same] : []), ...matching.map(([, child]) => child)];
  }

  private overlap(a: string, b: string): boolean {
    const [aFixed, bFixed] = [a.search(globSign), b.search(globSign)];
    if (aFixed < 0) return this.matcher(b)(a);
    if (bFixed < 0) return this.matcher(a)(b);
    // Two globs are told apart only by how they start.
    return a.startsWith(b.slice(0, Math.min(aFixed, bFixed)));
  }

  private matcher(glob: string): (name: string) => boolean {
    // Many stars can take a regular expression exponential time; matching too much is the safe side.
    const bounded = glob.replace(/^((?:[^*]*\*+){3}).*/s, '$1').slice(0, 1000);
    const matcher = this.matchers.get(glob) ?? picomatch(bounded, { dot: true, noextglob: true, nonegate: true });
    this.matchers.set(glob, matcher);
    return matcher;
  }
}
