import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { MustfailError } from '../../harness/base/error.js';
import { isFolder } from '../../harness/base/is-file.js';
import { unknownName } from '../../harness/base/nearest.js';
import { counted, listed } from '../../harness/base/printable.js';
import { checkOptionNames } from '../../harness/base/usage.js';
import { PARTIAL_SUFFIX } from '../../harness/base/write-file.js';
import { readPublicKey } from '../../harness/gate/signing/keys.js';
import { isOldReading, verifyByEitherReading } from '../../harness/migrations/old-reading.js';
import { deriveCells } from '../derive.js';
import { differences, valueText } from '../differences.js';
import type { Ledger, RunEntry } from '../figures/types.js';
import { readEarlierPlans, readPlan } from '../folder.js';
import { isSigned, readStoredLedger, signatureProblem, writeLedger } from '../ledger-file.js';
import { runName } from '../plan.js';
import { rulesOf } from '../run/rules.js';
import { checkingReader } from './runs.js';
import { checkLedgerMarkdown } from './tables.js';
import { deriveIfSound } from './threads.js';
import type { Problem, Verification, VerifyOptions } from './types.js';

/**
 * Checks every trace, derives every figure again and compares it with the folder's ledger. It asks whether the evidence
 * holds together, not whether the cells met their expectations. It loads no cell and no user's code.
 */
export async function verifyLedger(dir: string, options: VerifyOptions = {}): Promise<Verification> {
  checkOptionNames('verifyLedger option', options, ['cell', 'publicKey', 'rewrite']);
  return verifyByEitherReading(
    (oldReading) => verifyFolder(dir, { ...options, rewrite: options.rewrite && !oldReading }),
    () => readPlan(dir).format === 1,
  );
}

async function verifyFolder(dir: string, options: VerifyOptions): Promise<Verification> {
  const { cell: only, publicKey, rewrite } = options;
  if (rewrite && only !== undefined) throw new MustfailError('usage', 'A ledger is rewritten whole. Leave out --cell.');
  if (publicKey !== undefined) readPublicKey(publicKey);
  const { ledger, findings } = await checkTraces(dir, only);
  const notes = notesOn(ledger);
  const conclude = (outdated = false): Verification => {
    const open = outdated || ledger.total.missing > 0 || ledger.total.n === 0 ? 'inconclusive' : 'pass';
    return { result: findings.length > 0 ? 'fail' : open, findings, notes, ledger };
  };

  const stored = readStoredLedger(dir);
  if (!('format' in stored)) {
    findings.push(stored);
    return conclude();
  }
  const [was, is] = only === undefined ? [stored, ledger] : [narrowed(stored, only), narrowed(ledger, only)];
  const named = new Set(findings.map(runKey));
  for (const finding of changedTraces(was.runs, is.runs)) if (!named.has(runKey(finding))) findings.push(finding);
  if (stored.plan !== ledger.plan) findings.unshift({ message: 'plan.json is not the plan of this ledger.' });
  const unsigned = publicKey === undefined ? undefined : signatureProblem(dir, stored, publicKey);
  if (unsigned) findings.push({ message: unsigned });
  else if (publicKey !== undefined) notes.push('The ledger is signed by the given key.');
  else if (isSigned(dir)) notes.push('The ledger has a signature, which was not checked. Give --key to check it.');

  // Figures that come from a trace in doubt would only say the same again, many times over.
  const doubted = new Set(findings.map(({ cell }) => cell));
  const older = stored.derivation < ledger.derivation;
  const whole = !older && stored.mustfail === ledger.mustfail;
  const edits = [...editedFigures(was, is), ...checkLedgerMarkdown(dir, ledger, { only, whole })].filter(
    ({ cell }) => doubted.size === 0 || (cell !== undefined && !doubted.has(cell)),
  );

  if (rewrite && findings.length === 0 && (older || edits.length > 0)) {
    notes.push(rewriteLedger(dir, ledger));
    return conclude();
  }
  if (older) notes.push(outdatedNote(stored, ledger, edits.length));
  else for (const edit of edits) findings.push(edit);
  return conclude(older && edits.length > 0);
}

export async function checkTraces(
  dir: string,
  only: string | undefined,
): Promise<{ ledger: Ledger; findings: Problem[] }> {
  const plan = readPlan(dir);
  const cells = rulesOf(plan).filter(({ cell }) => only === undefined || cell.name === only);
  if (only !== undefined && cells.length === 0) {
    const names = plan.cells.map(({ name }) => name);
    throw new MustfailError('usage', `${dir}: ${unknownName('cell', only, names)}`);
  }
  const findings: Problem[] = [];
  const sound = only === undefined && !isOldReading() ? await deriveIfSound(dir, plan) : undefined;
  const filesRead = new Map(sound?.runs.map((entry) => [runKey(entry), entry.traces.length]));
  const read = checkingReader(plan, (finding) => findings.push(finding), readEarlierPlans(dir));
  const ledger =
    sound ??
    (await deriveCells(dir, plan, cells, (files, run, rules) => {
      filesRead.set(runKey({ cell: run.cell, run: runName(run) }), files.length);
      return read(files, run, rules);
    }));
  for (const stray of strayFiles(dir, (cell, run) => filesRead.get(runKey({ cell, run })) ?? 0)) {
    if (only === undefined || stray.cell === only) findings.push(stray);
  }
  return { ledger, findings };
}

function notesOn({ cells, total, shard }: Ledger): string[] {
  const recorded = [...new Set(cells.flatMap(({ recordedClauses }) => recordedClauses))];
  return [
    shard !== undefined && `This is shard ${shard.index} of ${shard.count}.`,
    total.n + total.missing === 0 && 'It was dealt no run, so there is nothing to verify.',
    total.missing > 0 && `The folder lacks ${counted(total.missing, 'run')} of its plan.`,
    recorded.length > 0 && `Not derived again, as they are written as functions: clauses ${listed(recorded)}.`,
  ].filter((note) => note !== false);
}

function rewriteLedger(dir: string, ledger: Ledger): string {
  const signed = isSigned(dir);
  writeLedger(dir, ledger);
  const lost = signed && !isSigned(dir) ? ' Its signature no longer held, and was removed.' : '';
  return `The ledger was written again from the traces.${lost}`;
}

function outdatedNote(stored: Ledger, ledger: Ledger, changes: number): string {
  const effect = changes === 0 ? 'which gives the same figures' : `by which ${counted(changes, 'figure')} would change`;
  return `The ledger is of derivation ${stored.derivation}. This release has derivation ${ledger.derivation}, ${effect}. Give --rewrite to bring it up to date.`;
}

/** What an interrupted write or a file browser leaves behind. */
function isLitter(name: string): boolean {
  return name.endsWith(PARTIAL_SUFFIX) || name === '.DS_Store' || name === 'Thumbs.db';
}

/** The files under `runs/` that deriving did not read. `attemptsRead` says how many of a run's files it did. */
export function* strayFiles(dir: string, attemptsRead: (cell: string, run: string) => number): Iterable<Problem> {
  for (const cell of namesIn(join(dir, 'runs'))) {
    const folder = join(dir, 'runs', cell);
    if (!isFolder(folder)) yield { message: `runs/${cell} is not a cell's folder.` };
    for (const name of namesIn(folder)) {
      const [, run, attempt = 1] = /^(.+-s\d+)(?:\.a([2-9]|[1-9]\d+))?\.jsonl$/.exec(name) ?? [];
      if (run && Number(attempt) <= attemptsRead(cell, run)) continue;
      yield { cell, run, message: `runs/${cell}/${name} is not the next attempt of any run in the plan.` };
    }
  }
}

function namesIn(folder: string): string[] {
  return isFolder(folder) ? readdirSync(folder).filter((name) => !isLitter(name)) : [];
}

function runKey({ cell, run }: Pick<Problem, 'cell' | 'run'>): string {
  return `${cell}/${run}`;
}

/** The runs whose files are not those from which the stored ledger was derived. */
export function* changedTraces(stored: readonly RunEntry[], derived: readonly RunEntry[]): Iterable<Problem> {
  const listed = new Map(stored.map((entry) => [runKey(entry), entry]));
  for (const { cell, run, traces } of derived) {
    const before = listed.get(runKey({ cell, run }))?.traces ?? [];
    listed.delete(runKey({ cell, run }));
    if (before.length < traces.length) yield { cell, run, message: 'A trace was added after the ledger was derived.' };
    else if (before.length > traces.length) yield { cell, run, message: 'The trace of an attempt is gone.' };
    else if (before.join() !== traces.join())
      yield { cell, run, message: 'The trace changed after the ledger was derived.' };
  }
  for (const { cell, run } of listed.values())
    yield { cell, run, message: 'The ledger lists this run, but its trace is gone.' };
}

/** The part of a ledger that does not depend on the other cells' traces. */
function narrowed(ledger: Ledger, only: string): Partial<Ledger> & Pick<Ledger, 'runs'> {
  const { cells, runs, frameworks: _frameworks, total: _total, ...rest } = ledger;
  const own = ({ cell }: { cell: string }): boolean => cell === only;
  return { ...rest, cells: cells.filter(own), runs: runs.filter(own) };
}

/** The figures in `ledger.json` that the traces do not give. Which release derived them is no figure. */
export function* editedFigures(stored: Partial<Ledger>, derived: Partial<Ledger>): Iterable<Problem> {
  const { format, mustfail, derivation } = derived;
  for (const { figure, before, after, ...place } of differences({ ...stored, format, mustfail, derivation }, derived)) {
    yield {
      ...place,
      message: `ledger.json: ${figure} is ${valueText(before)}, but the traces give ${valueText(after)}.`,
    };
  }
}
