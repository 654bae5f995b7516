/** A binary min-heap. Keys are kept apart from items so that they stay unboxed. */
export class Heap<Item> {
  private keys: number[] = [];
  private items: Item[] = [];

  get size(): number {
    return this.keys.length;
  }

  /** Infinity when empty. */
  get leastKey(): number {
    return this.keys.length > 0 ? this.keys[0]! : Infinity;
  }

  peek(): Item | undefined {
    return this.items[0];
  }

  push(key: number, item: Item): void {
    const { keys, items } = this;
    let at = keys.length;
    while (at > 0) {
      const parent = (at - 1) >> 1;
      if (keys[parent]! <= key) break;
      keys[at] = keys[parent]!;
      items[at] = items[parent]!;
      at = parent;
    }
    keys[at] = key;
    items[at] = item;
  }

  /** The heap must not be empty. */
  pop(): Item {
    const { keys, items } = this;
    const least = items[0]!;
    const key = keys.pop()!;
    const item = items.pop()!;
    const size = keys.length;
    if (size === 0) return least;
    let at = 0;
    for (let child = 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && keys[child + 1]! < keys[child]!) child++;
      if (keys[child]! >= key) break;
      keys[at] = keys[child]!;
      items[at] = items[child]!;
      at = child;
    }
    keys[at] = key;
    items[at] = item;
    return least;
  }

  copy(copyItem?: (item: Item) => Item): Heap<Item> {
    const heap = new Heap<Item>();
    heap.keys = this.keys.slice();
    heap.items = copyItem ? this.items.map(copyItem) : this.items.slice();
    return heap;
  }
}
