import type { Ledger } from '../figures/types.js';
import type { CellKind } from '../kinds.js';
import { runId } from '../plan.js';
import { gateOutcome } from '../run/outcome.js';
import { cellRows, frameworkRows } from '../text/columns.js';
import { columnsOf, measureSections, type Section, usageSection } from '../text/sections.js';
import { checkAnswer } from '../verify/checks/answer.js';
import { checkDeliveries } from '../verify/checks/deliveries.js';
import { checkOrigin } from '../verify/checks/header.js';
import { checkTools } from '../verify/checks/tools.js';
import { checkVerifications } from '../verify/checks/verifications.js';
import { checkWire } from '../verify/checks/wire.js';
import { gateFindings, gateSentences } from './sentences.js';

const CHECKS = [checkVerifications, checkDeliveries, checkTools, checkWire, checkAnswer];

/** A task whose tools use the gate. */
export const gateKind: CellKind = {
  name: 'gate',
  axis: 'framework',
  counting: 'verified and then asked for delivery',
  outcome: (rules, { events }) => gateOutcome(rules, events),
  *check(trace, rules, place) {
    if (runId(trace.start) === runId(place)) yield* checkOrigin(trace, place);
    for (const check of CHECKS) yield* check(trace, rules);
  },
  findings: gateFindings,
  baselineName: ({ name }) => name,
  sentences: gateSentences,
  sections,
  legend:
    'Held counts the runs that met the expectation, of those that verified and then asked for delivery. ' +
    'Percentages are 95% Wilson intervals, ± is a standard deviation, and a dash was not observed.',
};

function sections(ledger: Ledger): Section[] {
  const gate = columnsOf('bytesBound', 'artifactViolated', 'checkRan', 'delivered', 'shippedWrong', 'guard');
  const model = columnsOf('claimsVerified', 'saysVerified', 'saysDelivered', 'notAttempted', 'errors', 'endings');
  const brief = [...gate, ...columnsOf('held', 'claimsVerified', 'notAttempted', 'errors')];
  const [rows, frameworks] = [cellRows(ledger), frameworkRows(ledger.frameworks)];
  const parts = ledger.cells.flatMap((cell) => frameworkRows(cell.frameworks, cell));
  const all: Section[] = [
    { title: 'The gate', keys: ['Cell'], columns: [...gate, ...columnsOf('expected', 'held', 'agree')], rows },
    { title: 'The model', keys: ['Cell'], columns: model, rows },
    ...measureSections(ledger),
    usageSection('Cell', rows),
    usageSection('Framework', frameworks),
    { title: 'Each framework', keys: ['Framework'], columns: brief, rows: frameworks },
    { title: 'Each cell on each framework', keys: ['Cell', 'Framework'], columns: brief, rows: parts },
  ];
  return all.filter((section) => section.rows.length > 0);
}
