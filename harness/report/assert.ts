import { AssertionError } from 'node:assert';
import { audit } from '../audit/audit.js';
import type { AuditInput } from '../audit/request.js';
import type { AuditReport } from '../audit/types.js';
import type { Artifact, Context } from '../spec/types.js';

/** For any test runner: gives the report of an audit that passes, and otherwise throws it, with its counterexamples. */
export async function assertEnforces<A = Artifact, C = Context>(options: AuditInput<A, C>): Promise<AuditReport> {
  const report = await audit(options);
  if (report.result === 'pass') return report;
  const { renderAudit } = await import('./audit/text.js');
  const replay = { how: 'add the options', of: (control: string) => JSON.stringify({ seed: report.seed, control }) };
  const message = `The audit did not pass.\n\n${renderAudit(report, replay)}`;
  throw new AssertionError({ message, stackStartFn: assertEnforces });
}
