import { markdownTable, markdownText } from '../../base/markup.js';
import { printable } from '../../base/printable.js';
import type { DefenceCounts, Matrix, MutantResult } from '../types.js';
import { headline, notesOf, percent, shareText, survivorsOf, totalsOf } from './sentences.js';

/** Every variant on a line of its own, with the interval of each rate. */
export function renderMarkdown(matrix: Matrix): string {
  const { defences, mutants, seeds } = matrix;
  const cell = ({ caught, interval: { low, high } }: DefenceCounts): string =>
    shareText(caught / seeds.length) + (caught % seeds.length === 0 ? '' : ` (${percent(low)}–${percent(high)})`);
  const row = ({ name, tallies }: MutantResult): string[] => [
    name,
    ...defences.map((defence) => cell(tallies[defence.name] as DefenceCounts)),
  ];
  // `verify` compares this file with the stored one, so the text for format 1 stays as it was released.
  const survivors = survivorsOf(matrix, { explained: matrix.format > 1 }).map(({ mutant, sentence }) =>
    `**${markdownText(mutant.name)}.** ${markdownText(sentence)}\n\n    ${printable(mutant.counterexample?.bytes ?? '')}`.trimEnd(),
  );
  return `${[
    `# ${markdownText(headline(matrix))}`,
    '✓ is caught on every seed and · on none. Other rates have their 95% Wilson interval.',
    markdownTable(
      ['Mutant', ...defences.map(({ name }) => name)],
      [...mutants.filter(({ equivalent }) => !equivalent).map(row), ...totalsOf(matrix)],
    ),
    markdownTable(
      ['Defence', 'Is', 'Guards'],
      defences.map(({ name, description, guards }) => [name, description, guards.join(', ')]),
    ),
    ...notesOf(matrix).map(markdownText),
    ...(survivors.length > 0 ? ['## Survivors', ...survivors] : []),
  ].join('\n\n')}\n`;
}
