import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import { limits } from '../limits.ts';
import { quoted } from './suggest.ts';
import { isBlank, quoteIt, type Refuse } from './yaml-syntax.ts';

/** Where each entry of a mapping or list starts, in listed order. An object would sort keys that look like numbers. */
const entryOffsets = new WeakMap<object, Map<string, number>>();

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function listedKeys(mapping: object): string[] {
  return [...(entryOffsets.get(mapping)?.keys() ?? Object.keys(mapping))];
}

/** The offset of the entry at this path, or of the nearest one above it. */
export function offsetOf(root: unknown, path: PropertyKey[]): number | undefined {
  let offset: number | undefined;
  let value = root;
  for (const step of path) {
    if (typeof value !== 'object' || value === null) break;
    offset = entryOffsets.get(value)?.get(String(step)) ?? offset;
    value = (value as Record<PropertyKey, unknown>)[step];
  }
  return offset;
}

const bytesPerValue = 16;

/** Turns YAML nodes into text, lists and mappings. An empty value becomes undefined. */
export class ValueBuilder {
  private readonly anchors = new Map<string, { value: unknown; bytes: number }>();
  private aliases = 0;
  private expandedBytes = 0;

  constructor(
    private readonly text: string,
    private readonly refuse: Refuse,
  ) {}

  build(node: ParsedNode | null | undefined): unknown {
    if (!node) return undefined;
    if (isAlias(node)) return this.follow(node);
    if (node.tag && !node.tag.startsWith('tag:yaml.org')) {
      this.refuse(`YAML reads a leading ! as a tag; ${quoteIt}`, node.range[0]);
    }
    const bytesBefore = this.expandedBytes;
    this.expandedBytes += bytesPerValue;
    const value = isScalar(node) ? this.scalar(node) : isMap(node) ? this.mapping(node) : this.list(node.items);
    if (node.anchor) this.anchors.set(node.anchor, { value, bytes: this.expandedBytes - bytesBefore });
    return value;
  }

  private follow({ source, range: [offset] }: Alias.Parsed): unknown {
    const anchor = this.anchors.get(source);
    if (!anchor)
      this.refuse(`no anchor ${quoted(`&${source}`)} is defined above; if the * is text, ${quoteIt}`, offset);
    if (++this.aliases > limits.yamlAliases) this.refuse(`over ${limits.yamlAliases} aliases; split the file`, offset);
    this.expandedBytes += anchor.bytes;
    if (this.expandedBytes > limits.yamlExpandedBytes) {
      this.refuse(`aliases expand to over ${limits.yamlExpandedBytes / 1024 ** 2} MiB; use fewer`, offset);
    }
    return anchor.value;
  }

  private scalar(node: Scalar.Parsed): string | undefined {
    const { source, range } = node;
    if (source.includes('\0')) this.refuse('the value holds a NUL character; remove it', range[0]);
    const folded = node.type === 'PLAIN' || node.type === 'BLOCK_FOLDED';
    if (folded && source.includes('\\ ') && /\\ *\n/.test(this.text.slice(range[0], range[1]))) {
      this.refuse(
        'YAML joins these lines and keeps the \\ at their ends; remove it, or start the value with |',
        range[0],
      );
    }
    this.expandedBytes += source.length;
    return isBlank(node) ? undefined : source;
  }

  private list(items: ParsedNode[]): unknown[] {
    const list = items.map((item) => this.build(item));
    entryOffsets.set(list, new Map(items.map((item, index) => [String(index), item.range[0]])));
    return list;
  }

  private mapping(node: YAMLMap.Parsed): Record<string, unknown> {
    const mapping = Object.create(null) as Record<string, unknown>;
    const offsets = new Map<string, number>();
    const ownKeys = new Set<string>();
    for (const pair of node.items) {
      const offset = (pair.key ?? node).range[0];
      const [key, value] = [this.build(pair.key), this.build(pair.value)];
      if (typeof key !== 'string') this.refuse(`a key must be text; if this is a value, ${quoteIt}`, offset);
      if (key === '<<') {
        this.merge(value, mapping, offsets, offset);
        continue;
      }
      if (ownKeys.has(key)) this.refuse(`duplicate key ${quoted(key)}; rename or remove one of the two`, offset);
      ownKeys.add(key);
      mapping[key] = value;
      offsets.set(key, offset);
    }
    entryOffsets.set(mapping, offsets);
    return mapping;
  }

  private merge(sources: unknown, into: Record<string, unknown>, offsets: Map<string, number>, offset: number): void {
    for (const source of [sources].flat()) {
      if (!isMapping(source)) this.refuse('<< takes a mapping or a list of them, as in <<: *defaults', offset);
      for (const key of listedKeys(source).filter((key) => !offsets.has(key))) {
        into[key] = source[key];
        offsets.set(key, offsetOf(source, [key]) ?? offset);
      }
    }
  }
}
