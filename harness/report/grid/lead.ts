import type { CellFigures, Ledger } from '../../../ledger/figures/types.js';
import { resultOfLedger } from '../../../ledger/result.js';
import { counted, listed } from '../../base/printable.js';
import type { Result } from '../../findings/finding.js';
import { headline, ofDeliveries, ofGaps, ofTurnLimit, sentences } from '../ledger/sentences.js';
import type { Lead } from '../page.js';
import { MARK_OF } from '../types.js';

const BADGES: Record<Result, string> = {
  pass: 'Every cell as expected',
  fail: 'Expectation missed',
  inconclusive: 'Inconclusive',
};

const SCRIPTED =
  'No language model took part. The figures about the gate were measured; those about the model show only its script.';

export function leadOf(ledger: Ledger): Lead {
  const result = resultOfLedger(ledger);
  const finding = findingOf(ledger, result) ?? 'The folder holds no run.';
  return {
    name: ledger.name,
    mark: MARK_OF[result],
    badge: BADGES[result],
    finding,
    headline: headline(ledger),
    sentences: [...sentences(ledger), ...ofTurnLimit(ledger)].filter((sentence) => sentence !== finding),
    purpose: purposeOf(ledger),
    scripted: ledger.model.scripted ? SCRIPTED : undefined,
  };
}

function findingOf(ledger: Ledger, result: Result): string | undefined {
  if (result === 'pass') return ofDeliveries(ledger)[0];
  if (result === 'inconclusive') return ofGaps(ledger)[0];
  const names = ledger.cells.filter(({ missed }) => missed > 0).map(({ cell }) => cell);
  const their = names.length === 1 ? 'its' : 'their';
  return `${listed(names)} missed ${their} expectation in ${counted(ledger.total.missed, 'run')}.`;
}

function purposeOf({ cells }: Ledger): string | undefined {
  const broken = cells.filter(({ setup }) => setup.verifier !== 'real' && setup.verifier !== 'own');
  const unguarded = cells.filter(({ expects }) => expects.shippedWrong).map(({ cell }) => cell);
  const told = [
    broken.length > 0 &&
      `The verifier is deliberately broken in ${broken.length} of ${counted(cells.length, 'cell')}, to show which guards notice.`,
    unguarded.length > 0 &&
      `A wrong artifact is expected to ship in ${listed(unguarded)}, where the guards are too weak to stop it.`,
  ].filter(Boolean);
  return told.length > 0 ? told.join(' ') : undefined;
}

/** The ledger as it would be with this cell alone, so that a result and sentences can be derived for one cell. */
export function narrowed(ledger: Ledger, cell: CellFigures): Ledger {
  return { ...ledger, cells: [cell], total: cell };
}
