import { printable } from '../../base/printable.js';
import { headline, LEGEND, linesOf, notesOf, shareText, survivorsOf, totalsOf } from '../../matrix/text/sentences.js';
import type { Matrix } from '../../matrix/types.js';
import { layOut, painter, wrap } from '../terminal.js';

const SHOWN = 300;

export function renderTerminal(matrix: Matrix, { colour = false }: { colour?: boolean } = {}): string {
  const paint = painter(colour);
  const cell = (share: number): string =>
    share === 0 ? shareText(0) : paint(share === 1 ? 'green' : 'yellow', shareText(share));
  const rows = linesOf(matrix).map(({ label, shares }) => [printable(label), ...shares.map(cell)]);
  const survivors = survivorsOf(matrix).map(({ mutant: { name, counterexample }, sentence }) => {
    const bytes = counterexample?.bytes ?? '';
    const shown = bytes.length > SHOWN ? `${bytes.slice(0, SHOWN)}… (all of it is in --json)` : bytes;
    return `${paint('bold', printable(name))}\n  ${wrap(printable(sentence), 96, '  ')}\n    ${printable(shown)}`;
  });
  return [
    paint('bold', printable(headline(matrix))),
    layOut(['Mutant', ...matrix.defences.map(({ name }) => name)], [...rows, [''], ...totalsOf(matrix)]),
    [LEGEND, ...matrix.defences.map(({ name, description }) => `  ${name.padEnd(12)}${description}`)].join('\n'),
    ...(survivors.length > 0 ? [paint('bold', 'Survivors'), ...survivors] : []),
    notesOf(matrix)
      .map((note) => wrap(printable(note)))
      .join('\n'),
  ].join('\n\n');
}
