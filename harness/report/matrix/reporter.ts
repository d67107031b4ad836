import { excerpt } from '../../base/printable.js';
import { readMatrix } from '../../matrix/evidence.js';
import { fenced, leadBlocks, lineText } from '../formats/markdown.js';
import { markdownTable, markdownText } from '../ledger/markdown.js';
import type { Reporter } from '../types.js';
import { labelOf, talliesOf } from './fate.js';
import { leadOf } from './lead.js';
import { matrixPage } from './page.js';
import { LEGEND, linesOf, shareText, survivorsOf, totalsOf } from './sentences.js';
import { matrixSuite } from './suite.js';
import { renderTerminal } from './terminal.js';

const MAX_QUOTED = 400;

export const matrixReporter: Reporter = {
  terminal: async (dir, colour) => renderTerminal(readMatrix(dir), { colour }),
  page: matrixPage,
  suite: async (dir) => matrixSuite(readMatrix(dir)),

  async summary(dir) {
    const matrix = readMatrix(dir);
    const rows = linesOf(matrix).map(({ label, shares }) => [label, ...shares.map(shareText)]);
    const survivors = survivorsOf(matrix).map(({ mutant, sentence }) =>
      [
        `### Survivor: ${markdownText(labelOf(mutant))}`,
        lineText(sentence),
        ...(mutant.counterexample ? [fenced([excerpt(mutant.counterexample.bytes, MAX_QUOTED)])] : []),
      ].join('\n\n'),
    );
    return [
      ...leadBlocks(leadOf(matrix)),
      markdownTable(['Mutant', ...matrix.defences.map(({ name }) => name)], [...rows, ...totalsOf(matrix)]),
      LEGEND,
      ...survivors,
    ];
  },

  async rows(dir) {
    const matrix = readMatrix(dir);
    const rows = matrix.mutants.flatMap((mutant) =>
      talliesOf(mutant, matrix).map(({ defence, caught, interval, shippedWrong, errors }) => [
        ...[mutant.name, mutant.family, mutant.equivalent, mutant.scripted],
        ...[defence, matrix.seeds.length, caught, interval.low, interval.high, shippedWrong, errors],
      ]),
    );
    return [
      [
        'mutant',
        'family',
        'equivalent',
        'scripted',
        'defence',
        'seeds',
        'caught',
        'low',
        'high',
        'shippedWrong',
        'errors',
      ],
      ...rows,
    ];
  },
};
