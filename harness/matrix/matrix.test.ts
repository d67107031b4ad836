import { beforeAll, describe, expect, test } from 'vitest';
import alwaysFails from '../../cells/mutants/always-fails.js';
import alwaysPasses from '../../cells/mutants/always-passes.js';
import boundary from '../../cells/mutants/boundary.js';
import clauseDropped from '../../cells/mutants/clause-dropped.js';
import crashes from '../../cells/mutants/crashes.js';
import errorPasses from '../../cells/mutants/error-passes.js';
import sleeper from '../../cells/mutants/sleeper.js';
import wrongSpec from '../../cells/mutants/wrong-spec.js';
import { checkStored } from '../base/stored.js';
import { draft } from '../controls/testing/specs.js';
import { defineMutant } from '../grid/definitions.js';
import { renderTerminal } from '../report/matrix/terminal.js';
import { runMatrix } from './matrix.js';
import { renderMarkdown } from './text/markdown.js';
import { renderSvg } from './text/svg.js';

const mutant = (name, answer) =>
  defineMutant({
    name,
    description: `<script>${name}\u001b[2J`,
    create:
      ({ spec }) =>
      (artifact, context) => {
        const violations = spec.violations(artifact, context);
        const honest = {
          verdict: violations.length > 0 ? 'fail' : 'pass',
          violations,
          check: spec.check,
          assertions: 2,
        };
        return answer(honest);
      },
  });
const same = mutant('same', (honest) => honest);
const throwsOnBad = mutant('throws-on-bad', (honest) => (honest.verdict === 'pass' ? honest : honest.no.such));
const mutants = [
  alwaysPasses,
  alwaysFails,
  clauseDropped,
  errorPasses,
  sleeper,
  wrongSpec,
  boundary,
  crashes,
  same,
  throwsOnBad,
];

let matrix;
beforeAll(async () => {
  matrix = await runMatrix({ spec: draft, mutants, seeds: [1, 2] });
});
const row = (name) => matrix.mutants.find((each) => each.name === name);
const catchers = (name) => Object.keys(row(name).caught).filter((defence) => row(name).caught[defence] > 0);

test.each([
  ['always-passes', ['count', 'cross-check', 'fixed', 'clauses', 'known-good', 'probes', 'all']],
  ['clause-dropped:no-notes-value', ['count', 'cross-check', 'clauses', 'known-good', 'probes', 'all']],
  ['error-passes', ['all']],
])('%s is caught by %j', (name, defences) => {
  expect(catchers(name)).toEqual(defences);
});

test('what is not caught ships', () => {
  expect(row('always-passes').tallies).toMatchObject({ hash: { shippedWrong: 2 }, fixed: { shippedWrong: 0 } });
});

test('a refusal by predicate alone is no catch', () => {
  expect(catchers('always-fails')).toEqual(['known-good', 'probes', 'all']);
});

test('an error is no catch, and stays in the denominator', () => {
  expect(row('throws-on-bad')).toMatchObject({ equivalent: false, tallies: { all: { caught: 0, errors: 2 } } });
  expect(matrix.leftOut.map(({ name }) => name)).toEqual(['crashes']);
});

test('a mutant that nothing tells from the real verifier is not scored', () => {
  expect(matrix.mutants.filter(({ equivalent }) => equivalent).map(({ name }) => name)).toEqual(['boundary', 'same']);
  expect(matrix.scored).toBe(matrix.mutants.length - 2);
});

test('a survivor comes with the artifact that gets through', () => {
  const { bytes, context } = row('wrong-spec').counterexample;
  expect(draft.violations(bytes, context).map(({ clause }) => clause)).toEqual(['no-notes-value']);
  expect(row('wrong-spec').tallies.all).toMatchObject({ caught: 0, shippedWrong: 2 });
  expect(row('sleeper').counterexample.after).toBeGreaterThanOrEqual(100);
});

test('each defence has its cost, and the unmutated verifier and judge raise no false alarm', () => {
  expect(matrix.defences.slice(0, 8).map(({ calls }) => calls)).toEqual([1, 1, 1, 1, 1, 2, 3, 6]);
  expect(matrix.defences.map(({ falseAlarms: { count, n } }) => [count, n])).toEqual(Array(10).fill([0, 4]));
});

test('an unmutated verifier that a guard blames is a false alarm', async () => {
  const real = {
    name: 'bare',
    create:
      ({ spec }) =>
      (artifact, context) =>
        spec.violations(artifact, context).length === 0,
  };
  const { falseAlarms, alarms } = await runMatrix({ spec: draft, mutants: [], seeds: [1], real });
  expect([falseAlarms, alarms.map(({ defence }) => defence)]).toEqual([3, ['named', 'count', 'all']]);
});

describe('the output', () => {
  test('fits its schema', () => {
    expect(checkStored('matrix', matrix, 'matrix.json', 2)).toBe(matrix);
  });

  test("keeps a user's text as text", () => {
    const hostile = { ...matrix, spec: { ...matrix.spec, id: '<script>\u001b[2J' } };
    expect(renderTerminal(hostile)).not.toContain('\u001b');
    expect(renderMarkdown(hostile)).not.toMatch(/(?<!\\)<script/);
    expect(renderSvg(hostile)).not.toContain('<script');
  });

  test('marks each sure catch in the picture with a tick, and pools the variants that fared alike', () => {
    const svg = renderSvg(matrix);
    expect(svg.match(/class="tick"/g)).toHaveLength(7 + 3 + 6 + 1);
    expect(svg).toContain('clause-dropped ×2');
  });
});
