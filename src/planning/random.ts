export type Random = () => number;

/** Uniform numbers in [0, 1), the same for the same seed: a counter put through an integer hash. */
export function seededRandom(seed: number): Random {
  let counter = Math.imul(seed, 0x2545f491);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

export function pick<Item>(items: readonly Item[], random: Random): Item {
  return items[Math.floor(random() * items.length)]!;
}

/** A whole number from 1 to `most`, with every order of magnitude as likely as any other. */
export function logUniform(most: number, random: Random): number {
  return Math.floor((most + 1) ** random());
}
