import { counted, excerpt } from '../../base/printable.js';
import type { DefenceResult, Matrix } from '../../matrix/types.js';
import type { Suite, TestCase } from '../types.js';
import { labelOf } from './fate.js';
import { NOTHING_SCORED } from './lead.js';
import { survivorsOf } from './sentences.js';

/** It is red when `mustfail matrix` is: on a false alarm. A survivor is a measurement, so its test is skipped. */
export function matrixSuite(matrix: Matrix): Suite {
  const { spec, seeds, scored, defences, mutants } = matrix;
  const survivors = new Map(survivorsOf(matrix).map(({ mutant, sentence }) => [mutant, sentence]));
  const ofMutants = mutants.map((mutant): TestCase => {
    const [name, survived] = [`catches ${labelOf(mutant)}`, survivors.get(mutant)];
    if (mutant.equivalent) return { name, result: 'skipped', message: 'Equivalent on this spec.', details: [] };
    if (!survived) return { name, result: 'pass', message: '', details: [mutant.description] };
    return {
      name,
      result: 'skipped',
      message: `Survived. ${survived}`,
      details: [excerpt(mutant.counterexample?.bytes ?? '')],
    };
  });
  const unscored: TestCase = { name: 'scores a mutant', result: 'inconclusive', message: NOTHING_SCORED, details: [] };
  return {
    name: `mustfail.matrix.${spec.id}`,
    properties: { spec: spec.digest, seeds: `${seeds.length}` },
    tests: [
      ...defences.map((defence) => ofDefence(defence, matrix)),
      ...ofMutants,
      ...(scored === 0 ? [unscored] : []),
    ],
  };
}

function ofDefence({ name, falseAlarms: { count, n } }: DefenceResult, { alarms }: Matrix): TestCase {
  const message = `${counted(count, 'false alarm')} in ${counted(n, 'trial')}.`;
  const own = alarms.filter(({ defence }) => defence === name);
  return {
    name: `${name} raises no false alarm`,
    result: count > 0 ? 'fail' : 'pass',
    message,
    details: [message, ...own.map(({ verifier, seed, reason }) => `${verifier}, seed ${seed}: ${reason}`)],
  };
}
