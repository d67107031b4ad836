import { shareText } from '../../../ledger/text/figures.js';
import { counted } from '../../base/printable.js';
import { cheapestDefence } from '../../matrix/text/cheapest.js';
import type { DefenceCounts, Matrix, MutantResult } from '../../matrix/types.js';
import type { Item, Layer, Mark, Table } from '../page.js';
import type { Tell, View } from '../types.js';
import { type Fate, fateOf, labelOf, talliesOf } from './fate.js';
import { storyOf } from './story.js';

const MARK_OF_FATE: Record<Fate, Mark | undefined> = { caught: 'good', survived: 'bad', equivalent: undefined };

const LAYERS: [keyof Omit<DefenceCounts, 'interval' | 'blamedBy'>, title: string, legend: string][] = [
  ['caught', 'Caught', 'a defence blamed the mutant.'],
  ['shippedWrong', 'Shipped wrong', 'a bad artifact was delivered.'],
  ['errors', 'Errors', 'the mutant crashed or timed out, which is never a catch.'],
];

export function overviewOf(matrix: Matrix, tell: Tell): View['overview'] {
  for (const mutant of matrix.mutants) tell(storyOf(mutant, matrix));
  const items = matrix.mutants.map((mutant) => itemOf(mutant, matrix));
  return {
    layers: layersOf(matrix),
    tables: [defencesTable(matrix)],
    list: { title: 'Mutants', noun: 'mutant', header: ['Mutant', 'Fault', 'Fate', 'Cheapest defence'], items },
  };
}

/** Those that the most defences catch come first, so that the map reads as a staircase. */
function layersOf(matrix: Matrix): Layer[] {
  const n = matrix.seeds.length;
  const catches = (mutant: MutantResult): number =>
    talliesOf(mutant, matrix).reduce((sum, { caught }) => sum + caught, 0);
  const scored = matrix.mutants.filter(({ equivalent }) => !equivalent).sort((a, b) => catches(b) - catches(a));
  return LAYERS.map(([figure, title, legend]) => ({
    title,
    // Ten columns of "20/20" do not fit on a phone, so the number of seeds is said once.
    legend: `Of ${counted(n, 'seed')}, those on which ${legend}`,
    harmful: figure !== 'caught',
    header: [`Mutant (seeds, of ${n})`, ...matrix.defences.map(({ name }) => name)],
    rows: scored.map((mutant) => {
      const link = { open: mutant.name };
      const counts = talliesOf(mutant, matrix).map((tally) => tally[figure]);
      return [
        { text: labelOf(mutant), link },
        ...counts.map((count) => ({ text: `${count}`, share: count / n, link })),
      ];
    }),
  }));
}

function defencesTable({ defences, scored }: Matrix): Table {
  return {
    title: 'Defences',
    header: ['Defence', 'Is', 'Always caught', 'Verifier calls', 'False alarms'],
    rows: defences.map(({ name, description, alwaysCaught, calls, falseAlarms }) => [
      { text: name },
      { text: description },
      { text: shareText({ count: alwaysCaught, n: scored }), link: { 'always caught by': name } },
      { text: `${Math.round(calls)}` },
      { text: shareText(falseAlarms) },
    ]),
  };
}

function itemOf(mutant: MutantResult, matrix: Matrix): Item {
  const fate = fateOf(mutant, matrix);
  const sure = talliesOf(mutant, matrix).filter(({ caught }) => !mutant.equivalent && caught === matrix.seeds.length);
  return {
    id: mutant.name,
    figures: [
      { text: mutant.description },
      { text: mutant.scripted ? `${fate} (scripted)` : fate, mark: MARK_OF_FATE[fate] },
      cheapestDefence(mutant, matrix),
    ],
    facets: { family: [mutant.family], fate: [fate], 'always caught by': sure.map(({ defence }) => defence) },
  };
}
