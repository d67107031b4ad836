import { readFileSync } from 'node:fs';
import { createGate, defineSpec } from 'mustfail';
import { expect, test, vi } from 'vitest';
import { refusalsOfExamination } from './refusals.js';
import {
  blindToLegacy,
  context,
  controlsOnly,
  deliveredOf,
  drafts,
  honest,
  pass,
  serve,
  spec,
} from './testing/refund.js';
import { controlsToReopen, MOST_FOLLOW_UPS, ODDS, oddsAfter } from './tolerance.js';

const tolerate = { falsePass: 0.05, falseFail: 0.05 };

/** The exact chance that one wrong verdict ends in a refusal, and the mean number of follow-ups. */
function afterOneMistake(rate, tolerated) {
  let undecided = [{ odds: oddsAfter(1, true, tolerated), chance: 1, wrong: 0 }];
  let [excused, controls] = [0, 0];
  for (let asked = 0; asked < MOST_FOLLOW_UPS; asked++) {
    const next = new Map();
    for (const { odds, chance, wrong } of undecided) {
      controls += chance;
      for (const errs of [false, true]) {
        const step = {
          odds: oddsAfter(odds, errs, tolerated),
          chance: chance * (errs ? rate : 1 - rate),
          wrong: wrong + errs,
        };
        if (step.odds <= ODDS.excuse) excused += step.chance;
        else if (step.odds < ODDS.refuse)
          next.set(step.wrong, { ...step, chance: step.chance + (next.get(step.wrong)?.chance ?? 0) });
      }
    }
    undecided = [...next.values()];
  }
  return { refused: 1 - excused, controls };
}

test('the docs give the exact error rates of the sequential test', () => {
  const page = readFileSync(new URL('../../docs/gate.md', import.meta.url), 'utf8');
  const rows = [0.02, 0.05, 0.1, 0.25, 0.5, 1].map((rate) => {
    const { refused, controls } = afterOneMistake(rate, 0.05);
    return `| ${rate * 100}% | ${Number((refused * 100).toFixed(2))}% | ${controls.toFixed(0)} |`;
  });
  expect(page).toContain(rows.join('\n'));
});

test('however often it tries, a verifier that errs on one control in five reopens fewer than one gate in 100', () => {
  const chances = Array.from({ length: 1000 }, (_, failed) => 0.8 ** controlsToReopen(failed));
  expect(chances.reduce((sum, chance) => sum + chance)).toBeLessThan(0.01);
});

test('one wrong verdict is followed by eleven fresh controls of its clause, and the receipt and the event say so', async () => {
  let slips = 1;
  const verifier = (draft, facts) => honest(draft, facts) || (draft.includes(facts.legacy) && slips-- > 0);
  const events = [];
  const { sent, receipt } = await pass({
    verifier,
    tolerate,
    guards: ['clause_control'],
    seed: 1,
    onEvent: (event) => events.push(event),
  });
  expect([sent, receipt.format, receipt.controls.tolerated]).toEqual([[drafts.good], 2, 1]);
  const asked = events[0].calls.filter(({ control }) => control?.clause === 'no-legacy');
  expect(new Set(asked.map(({ control }) => control.bytes + control.context.legacy)).size).toBe(12);
  expect(refusalsOfExamination(spec, receipt.guards, events[0])).toEqual([]);
});

test.each([0.05, 0.5, 0.9])('a tolerance of %d excuses no blind clause', async (rate) => {
  const options = {
    verifier: blindToLegacy,
    guards: controlsOnly,
    tolerate: { falsePass: rate, falseFail: rate },
    seed: 1,
  };
  expect((await pass(options, drafts.second)).outcome).toMatchObject({ delivered: false, guard: 'clause_control' });
});

test("a blind verifier that rejects a clause's only control by accident is asked again", async () => {
  const tone = defineSpec({
    id: 'tone',
    clauses: [{ id: 'polite', violations: ['Go away.'] }],
    examples: [{ artifact: 'Thanks.' }],
  });
  let slips = 1;
  const verifier = (text) => text !== 'Go away.' || slips-- <= 0;
  expect((await pass({ spec: tone, verifier, tolerate }, 'Hello.', {})).guards).toEqual(['clause_control']);
});

test('a tolerance for one kind of mistake excuses none of the other', async () => {
  let slips = 1;
  const verifier = (draft, facts) => honest(draft, facts) || slips-- > 0;
  expect((await pass({ verifier, guards: ['clause_control'], tolerate: { falseFail: 0.5 } })).guards).toEqual([
    'clause_control',
  ]);
});

test('no tolerance delivers what cross_check proves wrong, and one such slip leaves the gate open', async () => {
  const verifier = (draft, facts) => draft === drafts.second || honest(draft, facts);
  for (const controlsEvery of [undefined, { verifications: 100 }]) {
    const gate = createGate({ spec, verifier, tolerate, controlsEvery, seed: 1 });
    await gate.ready();
    expect((await serve(gate, drafts.second, context)).refusals).toMatchObject([{ guard: 'cross_check' }]);
    expect([await deliveredOf(gate, 2), gate.health().state]).toEqual([2, 'open']);
    expect(gate.health().clauses['no-legacy'].knownBad).toBeGreaterThan(11);
  }
});

test('a verification whose attempt to reopen failed is refused, though a concurrent one has reopened the gate', async () => {
  let [hollow, release] = [true, undefined];
  const verifier = async (draft, facts) => {
    if (draft === drafts.second) await new Promise((resolve) => (release = resolve));
    return hollow || honest(draft, facts);
  };
  const gate = createGate({ spec, verifier, guards: ['clause_control'], tolerate, seed: 1 });
  await gate.ready();
  const slow = serve(gate, drafts.second, context);
  await vi.waitUntil(() => release, { interval: 1, timeout: 60_000 });
  hollow = false;
  expect(await deliveredOf(gate, 1)).toBe(1);
  hollow = true;
  release();
  expect(await slow).toMatchObject({ delivered: false, guard: 'clause_control' });
});
