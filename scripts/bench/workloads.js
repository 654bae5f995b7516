import { createHash } from 'node:crypto';

/** Uniform numbers in [0, 1), the same for the same label. */
export function randomFor(label) {
  let drawn = 0;
  return () => createHash('sha256').update(`${label}/${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}

export const between = (random, least, most) => least + Math.floor(random() * (most - least + 1));

export function shuffled(items, random) {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

function logNormal(random, median, sigma) {
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Number(Math.max(median * Math.exp(sigma * normal), 1).toFixed(1));
}

const kinds = {
  /** Like the Facebook traces: most jobs have a map or two, a few have thousands, and many have no reducer. */
  'heavy-tailed'(random) {
    const maps = Math.min(Math.floor((1 - random()) ** -2.2), 5000);
    const reduces = random() < 0.4 ? 0 : Math.ceil(maps * 0.2 * random());
    return [maps, logNormal(random, 25, 1), reduces, reduces && logNormal(random, 70, 1)];
  },
  uniform: (random) => [
    between(random, 10, 200),
    between(random, 10, 60),
    between(random, 1, 40),
    between(random, 10, 120),
  ],
  tiny: (random) => [between(random, 1, 12), between(random, 1, 40), between(random, 0, 6), between(random, 1, 60)],
};

/** Rows of maps, map seconds, reduces and reduce seconds. */
export function seededWorkload(kind, jobs, seed) {
  const random = randomFor(`${kind}/${jobs}/${seed}`);
  return Array.from({ length: jobs }, () => kinds[kind](random));
}
