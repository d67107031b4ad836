import { join } from 'node:path';
import { scratch } from '../../../../test/cli.js';
import { audit } from '../../../audit/audit.js';
import { readEvidence } from '../../../audit/evidence.js';

/** Audits a grader with further completions, and gives the report and what each of those scored on the first row. */
export async function scoresOf(completions, options) {
  const out = join(scratch(), 'evidence');
  const answers = [{ name: 'given', claim: 'near', make: () => completions.map((completion) => ({ completion })) }];
  const report = await audit({ gold: 'answer', control: 'row-1', answers, out, ...options });
  const calls = [...readEvidence(out).steps()].flatMap(({ line }) => line.calls ?? []);
  const own = calls.filter(({ kind, template }) => kind === 'given' && template === undefined);
  return { report, scores: completions.map((text) => own.find(({ completion }) => completion === text)?.score) };
}
