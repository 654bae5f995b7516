import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBatch } from '../../../src/batch/load.ts';
import { resolveBatch } from '../../../src/batch/resolve.ts';
import { footprintOf, type Footprint } from '../../../src/batch/suggest/footprint.ts';
import { Orderings } from '../../../src/batch/suggest/orderings.ts';

/** A chain of steps. History has seen each job whose last two words are paths read the first and write the second. */
function chain(steps: Record<string, string>) {
  const names = Object.keys(steps);
  const jobs = Object.fromEntries(
    names.map((name, index) => {
      const kind = /^hadoop jar [^>]*$/.test(steps[name]) ? 'run' : 'shell';
      return [name, { [kind]: steps[name], after: names.slice(Math.max(0, index - 1), index) }];
    }),
  );
  const batch = resolveBatch(parseBatch(JSON.stringify({ jobs }), 'n.json'), [], { startAt: 0, date: '2027-03-02' });
  return new Orderings(
    batch.jobs.map((job) => {
      const [, input, output] = /Seen (\S+) (\S+)/.exec(steps[job.name].replaceAll('{date}', '2027-03-01')) ?? [];
      return { ...job, footprint: footprintOf(job, input ? { inputs: [input], outputs: [output] } : undefined) };
    }),
  );
}

const seen = (paths: string) => `hadoop jar e.jar Seen ${paths}`;

test.each([
  [seen('/raw /dw/b'), undefined],
  [`${seen('/raw /dw/b')} >> /var/log/n.log 2>&1`, undefined],
  ['hadoop fs -rm -r /dw/other/* || true', undefined],
  ['hdfs dfs -cp /raw /backup', undefined],
  [seen('/dw/a/{date} /dw/b'), 'a writes /dw/a/2027-03-02 and b reads /dw/a/2027-03-02'],
  [seen('/dw/*/{date} /b'), 'a writes /dw/a/2027-03-02 and b reads /dw/*/2027-03-02'],
  [seen('/in /raw/new'), 'a reads /raw and b writes /raw/new'],
  [seen('/in /b --lookup /dw/a'), 'a writes /dw/a/2027-03-02 and b may write /dw/a'],
  ['D=/dw; hadoop fs -rm -r $D', 'a writes /dw/a/2027-03-02 and b writes /dw'],
  ['hadoop jar e.jar New /in /b', 'b has no history'],
  ['echo "$(date) done" >> n.log', 'b reports on the steps before it'],
  ...[
    'hive -f load.hql',
    'hadoop fs -touchz /flags/done',
    'hadoop fs -rm $DIR',
    'hadoop fs -rm ${DIR:-/x}',
    'echo > n.log',
    'if',
  ].map((step) => [step, 'what b touches cannot be read from its command']),
])('the reason for %j to follow a job', (step, reason) => {
  expect(chain({ a: seen('/raw /dw/a/{date}'), b: step! }).edges).toEqual([
    { number: 1, job: 'b', after: 'a', reason },
  ]);
});

test('dropping an edge keeps what it implied for a reason', () => {
  const orderings = chain({
    rm: 'hadoop fs -rm -r /dw/b',
    a: seen('/raw /dw/a'),
    say: 'echo a is done',
    b: seen('/raw /dw/b'),
    c: seen('/dw/a /dw/c'),
    hive: 'hive -f load.hql',
  });
  const free = orderings.edges.filter(({ reason }) => !reason);
  expect(free.map(({ number }) => number)).toEqual([1, 3, 4]);
  expect(Object.fromEntries(orderings.without(free))).toEqual({
    rm: [],
    a: [],
    say: ['a', 'rm'],
    b: ['rm'],
    c: ['a'],
    hive: ['c', 'b', 'say'],
  });
});

test('whatever is dropped, no ordering with a reason is lost and none is invented', () => {
  const use = fc.record({
    path: fc.constantFrom('/a', '/a/x', '/b', '/c', '/d'),
    verb: fc.constantFrom('reads', 'writes'),
  });
  const footprint = fc.oneof(
    { arbitrary: fc.array(use, { maxLength: 2 }).map((uses): Footprint => ({ kind: 'paths', uses })), weight: 6 },
    fc.constant<Footprint>({ kind: 'unknown', why: 'unknown' }),
  );
  const job = fc.record({ footprint, links: fc.array(fc.nat(), { maxLength: 3 }) });
  const follows = (lists: Map<string, string[]>, later: string, earlier: string): boolean =>
    lists.get(later)!.some((name) => name === earlier || follows(lists, name, earlier));
  const clash = (a: Footprint, b: Footprint) =>
    a.kind !== 'paths' ||
    b.kind !== 'paths' ||
    a.uses.some((x) => b.uses.some((y) => x.path[1] === y.path[1] && [x.verb, y.verb].includes('writes')));
  fc.assert(
    fc.property(fc.array(job, { maxLength: 9 }), fc.nat(), fc.boolean(), (specs, picks, reversed) => {
      const jobs = specs.map(({ footprint, links }, index) => ({
        name: `j${index}`,
        footprint,
        after: index ? [...new Set(links.map((link) => `j${link % index}`))] : [],
      }));
      const orderings = new Orderings(reversed ? jobs.toReversed() : jobs);
      const dropped = orderings.edges.filter(({ reason, number }) => !reason && (picks >> number) & 1);
      const [before, after] = [new Map(jobs.map(({ name, after }) => [name, after])), orderings.without(dropped)];
      for (const edge of orderings.edges)
        expect(after.get(edge.job)!.includes(edge.after)).toBe(!dropped.includes(edge));
      for (const a of jobs) {
        for (const b of jobs) {
          const was = follows(before, a.name, b.name);
          if (!was || clash(a.footprint, b.footprint)) expect(follows(after, a.name, b.name)).toBe(was);
        }
      }
    }),
    { seed: 6, numRuns: 300 },
  );
});
