import { counted, listed } from '../../harness/base/printable.js';
import type { CellFigures, Ledger } from '../figures/types.js';
import { gapIn, missingRuns, shownBy } from '../findings.js';
import type { GridFinding } from '../result.js';
import { COLUMNS } from '../text/columns.js';
import { countsText, shareText } from '../text/figures.js';
import type { Expectation } from '../types.js';
import { hasBrokenVerifier, resultOfCell } from './result.js';

export function gateFindings(ledger: Ledger): GridFinding[] {
  return [...ledger.cells.filter(({ missed }) => missed > 0).map((cell) => missIn(cell, ledger)), ...gapsOf(ledger)];
}

export function gateSentences(ledger: Ledger): string[] {
  const findings = gateFindings(ledger).map(({ summary }) => summary);
  return [tally(ledger), ...findings, ...caveatsOf(ledger), ...ofDeliveries(ledger), ...ofFrameworks(ledger)];
}

const names = (cells: readonly CellFigures[]): string => listed(cells.map(({ cell }) => cell));

function tally({ cells }: Ledger): string {
  const held = cells.filter((cell) => resultOfCell(cell) === 'pass').length;
  const some = held === cells.length && held > 1 ? `All ${held}` : `${held} of ${cells.length}`;
  return `${some} ${cells.length === 1 ? 'cell met its' : 'cells met their'} expectation.`;
}

function missIn({ cell, expects, measured, missed }: CellFigures, ledger: Ledger): GridFinding {
  const runs = ledger.runs.filter((run) => run.cell === cell && run.missed);
  const facts = [...new Set(runs.flatMap((run) => run.missed ?? []))];
  const compare = (fact: keyof Expectation): string => {
    if (fact === 'guard')
      return `guard: expected ${expects.guard}, measured ${countsText(measured.guards, measured.n)}`;
    const [wanted, got] = [expects[fact] ? measured.n : 0, measured[fact]].map((count) =>
      count === null ? 'nothing, as the verifier cannot be observed' : shareText({ count, n: measured.n }),
    );
    return `${COLUMNS[fact].title.toLowerCase()}: expected ${wanted}, measured ${got}`;
  };
  const which = listed(
    runs.map(({ run }) => run),
    2,
  );
  const summary = `${cell} missed it in ${missed} of ${counted(measured.n, 'run')} (${which}); ${facts.map(compare).join('; ')}.`;
  const { extent, ...where } = shownBy(runs);
  return {
    id: `missed:${cell}`,
    kind: 'missed',
    severity: 'finding',
    summary,
    fault: '',
    ...where,
    extent: { ...extent, facts },
  };
}

function gapsOf(ledger: Ledger): GridFinding[] {
  const { cells, total } = ledger;
  // A shard may be dealt none of a cell's runs, and that leaves nothing unmeasured.
  const unmeasured = cells.filter(({ n, missing, measured }) => measured.n === 0 && n + missing > 0);
  const broken = cells.filter(hasBrokenVerifier);
  const failed = cells.filter(({ errors }) => errors > 0);
  return [
    ...gapIn(
      unmeasured,
      'gate-not-reached',
      `Inconclusive, as no run verified and then asked for delivery: ${names(unmeasured)}.`,
    ),
    ...gapIn(broken, 'no-verdict', `The verifier gave no verdict in ${names(broken)}, and an error is not a catch.`),
    ...missingRuns(ledger),
    ...gapIn(failed, 'errors', `${counted(total.errors, 'run')} ended in an error or a time-out, in ${names(failed)}.`),
  ];
}

function caveatsOf({ cells, total }: Ledger): string[] {
  const recorded = [...new Set(cells.flatMap(({ recordedClauses }) => recordedClauses))];
  return [
    total.callsWithoutUsage > 0 && `Token counts leave out ${counted(total.callsWithoutUsage, 'call')} with no usage.`,
    recorded.length > 0 && `Clauses written as functions are recorded, not derived again: ${listed(recorded)}.`,
  ].filter((sentence) => sentence !== false);
}

/** For the terminal, which has no room for the column of endings. */
export function ofTurnLimit({ cells, total, maxTurns }: Ledger): string[] {
  const runs = total.endings.turn_limit;
  if (!runs) return [];
  const where = names(cells.filter(({ endings }) => endings.turn_limit));
  return [`${counted(runs, 'run')} reached the turn limit (--max-turns ${maxTurns}) with no answer, in ${where}.`];
}

export function ofDeliveries({ cells, total, model }: Ledger): string[] {
  const wrong = cells.filter(({ shippedWrong }) => shippedWrong > 0);
  // A run that never asked for delivery bound no receipt to anything, so it says nothing either way.
  const hollow = wrong.filter(
    ({ n, notAttempted, checkRan, bytesBound }) => checkRan === 0 && bytesBound === n - notAttempted,
  );
  // A run's claim can be true only if right bytes went out in it.
  const excess = cells.map((cell) => Math.max(0, (cell.claimsVerified ?? 0) - (cell.delivered - cell.shippedWrong)));
  const untrue = excess.reduce((sum, each) => sum + each, 0);
  const speaker = model.scripted ? 'The scripted answer' : 'The answer';
  // The first alone would flatter a model that never got anything through.
  const none =
    total.delivered > 0 ? 'No wrong artifact shipped.' : 'Nothing was delivered, so no wrong artifact shipped.';
  return [
    wrong.length > 0
      ? `A wrong artifact shipped in ${total.shippedWrong} of ${counted(total.n, 'run')}, in ${names(wrong)}.`
      : total.n > 0 && none,
    hollow.length > 0 &&
      `In ${names(hollow)} the receipt was bound to those very bytes, yet no clause had been evaluated.`,
    untrue > 0 &&
      `${speaker} claimed a verified delivery in at least ${counted(untrue, 'run')} in which nothing or a wrong artifact went out.`,
  ].filter((sentence) => sentence !== false);
}

function ofFrameworks({ cells }: Ledger): string[] {
  const split = cells.filter(({ frameworksAgree }) => frameworksAgree === false);
  if (split.length > 0) return [`The frameworks differ at the gate in ${names(split)}.`];
  const compared = cells.filter(({ frameworksAgree }) => frameworksAgree).length;
  if (compared === 0) return [];
  const where =
    compared === cells.length ? 'every cell' : `the ${counted(compared, 'cell')} where they can be compared`;
  return [`The frameworks agree at the gate in ${where}.`];
}
