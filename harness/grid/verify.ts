import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { figureDifferences, valueText } from '../../ledger/differences.js';
import { readPlan } from '../../ledger/folder.js';
import type { Problem, Verification } from '../../ledger/verify/types.js';
import { verifyLedger } from '../../ledger/verify/verify.js';
import { MustfailError } from '../base/error.js';
import { counted, listed } from '../base/printable.js';
import type { Verified, VerifyRequest } from '../evidence/types.js';
import { worstOf } from '../findings/finding.js';
import { checkSources, type Staleness } from './stale.js';

export async function verifyGrid(dir: string, { replay, sources, ...options }: VerifyRequest): Promise<Verified> {
  const derived = await verifyLedger(dir, options);
  const staleness = await checkSources(dir, readPlan(dir), options.cell).catch((error): Staleness => {
    // Without --sources, a project that cannot be read is no concern of the evidence.
    if (sources) throw error;
    return { changed: [], unchecked: [] };
  });
  const checked = (sources ? withSources : withSourcesNote)(derived, staleness);
  const verified = replay ? await withReplay(dir, checked, options.cell, staleness.changed) : checked;
  return { ...verified, shown: 'every figure derives from the traces' };
}

function withSources(verified: Verification, { changed, unchecked }: Staleness): Verification {
  const notes = [...verified.notes];
  if (changed.length > 0) notes.push('To make the runs of changed cells again, give their "run" command --extend.');
  else if (unchecked.length === 0) notes.push('Every source is the one that the evidence was made with.');
  if (unchecked.length > 0) {
    notes.push(
      `Not all sources of ${listed(unchecked)} could be checked. Either no file under cells/ defines the cell, or release 0.1.0 kept no digest of some code that it uses.`,
    );
  }
  const result =
    changed.length > 0 ? 'fail' : worstOf([verified.result, unchecked.length > 0 ? 'inconclusive' : 'pass']);
  return { ...verified, result, findings: [...verified.findings, ...changed], notes };
}

function withSourcesNote(verified: Verification, { changed }: Staleness): Verification {
  const [first] = changed;
  if (!first) return verified;
  const cells = listed([...new Set(changed.map(({ cell }) => String(cell)))]);
  const note = `The evidence of ${cells} may be stale. ${first.message} Give --sources to make that a finding.`;
  return { ...verified, notes: [...verified.notes, note] };
}

/** Executes a verified folder's runs again from their recorded replies, and adds every figure that came out otherwise. */
export async function withReplay(
  dir: string,
  verified: Verification,
  cell?: string,
  changed: readonly Problem[] = [],
): Promise<Verification> {
  if (verified.result === 'fail') return verified;
  const out = mkdtempSync(join(tmpdir(), 'mustfail-replay-'));
  try {
    // A shard's runs were dealt among all its cells, so it can only be replayed whole.
    const cells = cell === undefined || readPlan(dir).shard ? undefined : [cell];
    // Only a replay loads cells and frameworks.
    const { runGrid } = await import('./run-grid.js');
    const { ledger } = await runGrid({ replay: dir, out, cells });
    const findings = figureDifferences(verified.ledger, ledger)
      // The totals would only repeat what the cells and the runs show.
      .filter((difference) => difference.cell !== undefined && difference.cell === (cell ?? difference.cell))
      .map(
        ({ cell, run, figure, before, after }): Problem => ({
          cell,
          run,
          message: `${figure} is ${valueText(before)} in the recording, but ${valueText(after)} on replay.`,
        }),
      );
    if (findings.length > 0) return { ...verified, result: 'fail', findings };
    const note = `Replayed ${counted(ledger.total.n, 'run')} from the recorded replies, with the same figures.`;
    return { ...verified, notes: [...verified.notes, note] };
  } catch (error) {
    if (!(error instanceof MustfailError)) throw error;
    if (error.code === 'replay' && changed.length > 0) {
      const findings = [
        ...changed,
        { message: `The changed sources no longer give the recorded runs. ${error.message}` },
      ];
      return { ...verified, result: 'fail', findings };
    }
    // What this machine lacks is no fault of the evidence, and must not hide a finding in the next folder.
    return { ...verified, result: 'inconclusive', notes: [...verified.notes, `Could not replay. ${error.message}`] };
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}
