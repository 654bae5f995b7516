import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judge } from '../../src/agent/verdict.ts';

const evidence = fc.record({
  driver: fc.record({
    state: fc.oneof(
      fc.record({ kind: fc.constantFrom('unclaimed', 'never-started', 'running', 'gone') }),
      fc.record({ kind: fc.constant('exited'), code: fc.constantFrom(0, 1, 137) }),
    ),
    ranLocally: fc.boolean(),
    submittedIds: fc.constant([]),
  }),
  applications: fc.array(
    fc.record({
      id: fc.constant('application_1_1'),
      diagnostics: fc.constant(''),
      state: fc.constantFrom('accepted', 'running', 'succeeded', 'failed', 'killed', 'unknown'),
    }),
    { maxLength: 2 },
  ),
  stopCause: fc.constantFrom(undefined, 'cancel', 'timeout'),
  launchError: fc.constantFrom(undefined, 'no room'),
  mayBeIncomplete: fc.boolean(),
});

const always = (claim) =>
  fc.assert(
    fc.property(evidence, (facts) =>
      claim(
        facts,
        judge(facts),
        facts.applications.map(({ state }) => state),
      ),
    ),
    { seed: 1, numRuns: 5000 },
  );

test('there is a verdict exactly when nothing can still be alive', () =>
  always(({ driver }, verdict, states) => {
    const alive = [driver.state.kind, ...states].some((state) => ['unclaimed', 'accepted', 'running'].includes(state));
    expect(verdict === undefined).toBe(alive);
  }));

test('success is exactly an unstopped exit 0, on YARN, with every application succeeded', () =>
  always(({ driver, stopCause }, verdict, states) => {
    const clean =
      driver.state.code === 0 && !stopCause && !driver.ranLocally && states.every((state) => state === 'succeeded');
    expect(verdict?.outcome === 'succeeded').toBe(clean);
  }));

test('nothing runs again by itself if its work may have been done', () =>
  always(({ driver, stopCause, mayBeIncomplete }, verdict, states) => {
    if (!verdict?.mayRetry && verdict?.outcome !== 'unstarted') return;
    const neverRan = driver.state.kind === 'never-started' && states.length === 0;
    const provenFailure =
      states.length > 0 ? states.some((state) => state !== 'succeeded') : driver.state.code !== 0 && !mayBeIncomplete;
    expect((neverRan || provenFailure) && !states.includes('unknown') && stopCause !== 'cancel').toBe(true);
  }));
