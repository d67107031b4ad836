import { counted } from '../../base/printable.js';
import type { Interval } from '../../base/wilson.js';
import type { Counterexample, Matrix, MutantResult } from '../types.js';
import { percent } from './lines.js';

export const LEGEND = '✓ caught on every seed, · never, % the share of trials; ×N pools N variants.';

export function headline({ spec, scored, defences, seeds }: Matrix): string {
  const size = [counted(scored, 'mutant'), counted(defences.length, 'defence'), counted(seeds.length, 'seed')];
  return `Kill matrix of ${spec.id}: ${size.join(' × ')}`;
}

function between({ low, high }: Interval): string {
  return `95% interval ${percent(low)} to ${percent(high)}`;
}

export interface Survivor {
  mutant: MutantResult;
  sentence: string;
}

/** The mutants that got past the strongest defence on some seed. */
export function survivorsOf({ mutants, defences, seeds }: Matrix): Survivor[] {
  const name = defences.at(-1)?.name ?? 'all';
  return mutants.flatMap((mutant) => {
    const tally = mutant.tallies[name];
    if (mutant.equivalent || !tally || tally.caught === seeds.length) return [];
    const rate = `Caught by "${name}" on ${tally.caught} of ${counted(seeds.length, 'seed')} (${between(tally.interval)}).`;
    const wrong = mutant.counterexample ? ` ${whatItDoes(mutant.counterexample)}` : '';
    return [{ mutant, sentence: `${mutant.description} ${rate}${wrong}` }];
  });
}

function whatItDoes({ bytes, verdict, expected, breaks, after, fault }: Counterexample): string {
  const noun = bytes.trim() === '' ? 'blank artifact' : 'artifact';
  const artifact = breaks.length > 0 ? `this ${noun}, which breaks ${breaks.join(', ')}` : `this good ${noun}`;
  const when = [
    ...(after > 0 ? [` after ${counted(after, 'call')}`] : []),
    ...(fault ? [` during an injected ${fault}`] : []),
  ];
  return `It ${verdict === expected ? 'gives the right verdict with a wrong witness' : `answers ${verdict}`}${when.join(' and')} on ${artifact}:`;
}

export function notesOf(matrix: Matrix): string[] {
  const { mutants, defences, alarms, falseAlarms, leftOut, searchCalls } = matrix;
  const equivalent = mutants.filter((mutant) => mutant.equivalent).map(({ name }) => name);
  const trials = defences.reduce((sum, defence) => sum + defence.falseAlarms.n, 0);
  return [
    `The unmutated verifiers raised ${counted(falseAlarms, 'false alarm')} in ${counted(trials, 'trial')}.`,
    ...alarms
      .slice(0, 5)
      .map(({ verifier, defence, seed, reason }) => `False alarm (${verifier}, ${defence}, seed ${seed}): ${reason}`),
    ...(equivalent.length > 0
      ? [
          `Equivalent on this spec, with nowhere to bite or no difference in ${counted(searchCalls, 'call')}, and not scored: ${equivalent.join(', ')}.`,
        ]
      : []),
    ...leftOut.map(({ name, reason }) => `Left out: ${name}. ${reason}`),
    ...(mutants.some(({ scripted }) => scripted)
      ? ['The judges call the scripted model, which is not a language model.']
      : []),
  ];
}
