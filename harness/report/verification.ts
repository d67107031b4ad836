import type { CellFigures } from '../../ledger/figures/types.js';
import type { Problem, Verification } from '../../ledger/verify/types.js';
import { counted, printable, printableLines } from '../base/printable.js';
import type { Result } from '../findings/finding.js';
import { MARKS, type Paint } from './terminal.js';

/** `--json` has them all. */
const FINDINGS_SHOWN = 8;

const VERDICTS: Record<Result, string> = {
  pass: 'every figure derives from the traces',
  fail: 'the evidence does not hold',
  inconclusive: 'not everything could be checked',
};

export function markedLine(result: Result, text: string, paint: Paint): string {
  const [style, mark] = MARKS[result];
  return `${paint(style, mark)} ${printable(text)}`;
}

/** A line for each cell, with its findings under it. */
export function renderVerification(
  dir: string,
  { result, findings, notes, ledger }: Verification,
  paint: Paint,
): string {
  const width = Math.max(...ledger.cells.map(({ cell }) => cell.length));
  const cells = ledger.cells.flatMap((cell) => {
    const own = findings.filter((finding) => finding.cell === cell.cell);
    const [state, text] = stateOf(cell, own);
    return [markedLine(state, `${cell.cell.padEnd(width)}  ${text}`, paint), ...findingLines(own)];
  });
  const others = findings.filter((finding) => !ledger.cells.some(({ cell }) => cell === finding.cell));
  const rest = others.length > 0 ? [markedLine('fail', 'the folder', paint), ...findingLines(others)] : [];
  const extent = result === 'fail' ? counted(findings.length, 'finding') : counted(ledger.total.n, 'run');
  return [
    ...cells,
    ...rest,
    ...notes.map(printableLines),
    paint('bold', printable(`${dir}: ${VERDICTS[result]} (${extent}).`)),
  ].join('\n');
}

function stateOf({ n, missing }: CellFigures, findings: readonly Problem[]): [Result, string] {
  if (findings.length > 0) return ['fail', counted(findings.length, 'finding')];
  return missing > 0 ? ['inconclusive', `${counted(n, 'run')}, ${missing} missing`] : ['pass', counted(n, 'run')];
}

export function findingLines(findings: readonly Problem[]): string[] {
  const lines = findings.slice(0, FINDINGS_SHOWN).map(({ cell, run, message }) => {
    const place = [cell, run].filter(Boolean).join('/');
    return `    ${printable(place ? `${place}: ${message}` : message)}`;
  });
  const more = findings.length - lines.length;
  return more > 0 ? [...lines, `    and ${more} more, which --json lists`] : lines;
}
