import { createHash } from 'node:crypto';

/** A stream of numbers that depends only on its seed. */
export function seeded(seed: string) {
  let drawn = 0;
  const fraction = () => createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (least: number, most: number) => least + Math.floor(fraction() * (most - least + 1));
  const pick = <T>(choices: T[]) => choices[between(0, choices.length - 1)];

  /** Deals each choice as often as its weight, shuffled, and then again: even a short run meets every kind. */
  function* deal(weights: Record<string, number>): Generator<string, never> {
    for (;;) {
      const deck = Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name));
      while (deck.length > 0) yield deck.splice(between(0, deck.length - 1), 1)[0];
    }
  }
  return { between, pick, deal };
}

export type Random = ReturnType<typeof seeded>;
