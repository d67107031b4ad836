// What is said of a spec's audit as a whole.

import type { AuditWords, ClauseStatus, Rate, UnwordedReport } from '../../audit/types.js';
import { counted, listed, percent } from '../../base/printable.js';

export function specWords(report: UnwordedReport): AuditWords {
  const { spec, seed, clauses, result, accepted } = report;
  const enforced = `${having(report, 'enforced').length} of ${counted(clauses.length, 'clause')}`;
  const passed = `The verifier enforces ${enforced}, with no ${accepted.length > 0 ? 'new ' : ''}finding.`;
  const lead = result === 'pass' ? passed : accusation(report);
  return {
    title: `Audit against ${spec.id} version ${spec.version}, seed ${seed}`,
    coverage: coverageLines(report),
    held: `${enforced} enforced`,
    ...(lead && { lead }),
  };
}

function accusation(report: UnwordedReport): string | undefined {
  const accused = new Set(report.findings.map(({ clause }) => clause));
  const [blind = [], partial = []] = (['blind', 'partial'] as const).map((status) =>
    having(report, status).filter((id) => accused.has(id)),
  );
  const faults = [
    ...(blind.length > 0 ? [`does not enforce ${listed(blind, 2)}`] : []),
    ...(partial.length > 0 ? [`enforces ${listed(partial, 2)} only in part`] : []),
  ];
  return faults.length > 0 ? `The verifier ${faults.join(', and ')}.` : undefined;
}

function having({ clauses }: UnwordedReport, status: ClauseStatus): string[] {
  return clauses.filter((clause) => clause.status === status).map(({ id }) => id);
}

function coverageLines(report: UnwordedReport): string[] {
  const { clauses, untested, controls, calls, longest, model, rates, repeats } = report;
  const tested = Object.entries({
    clause: { tested: clauses.length - untested.length, total: clauses.length },
    'pattern part': report.parts,
    example: report.examples,
  }).flatMap(([noun, share]) =>
    share?.total ? [`${share.tested.toLocaleString('en-US')} of ${counted(share.total, noun)}`] : [],
  );
  const lines = [`Tested ${listed(tested)} with ${counted(controls.run, 'control')} in ${counted(calls, 'call')}.`];
  if (longest > 0) lines.push(`Longest artifact probed: ${counted(longest, 'character')}.`);
  if (model) {
    const rewritten = model.rewritten ? [counted(model.rewritten, 'rewritten reply', 'rewritten replies')] : [];
    const injected = [...model.faultsInjected, ...rewritten].join(', ') || 'none';
    lines.push(`${counted(model.calls, 'model call')}. Faults injected: ${injected}.`);
  }
  if (repeats > 1 || model || rates.falsePass.tolerated > 0 || rates.falseFail.tolerated > 0) {
    lines.push(rateLine('Known-bad passed', rates.falsePass), rateLine('Known-good rejected', rates.falseFail));
  }
  return lines;
}

function rateLine(name: string, { wrong, errors, calls, interval, tolerated }: Rate): string {
  if (errors === calls) return `${name}: not measured.`;
  const range = `95% interval ${percent(interval.low)} to ${percent(interval.high)}`;
  return `${name}: ${wrong} of ${calls} (${range}; tolerated: ${percent(tolerated)}).${errors > 0 ? ` ${errors} of them gave no verdict.` : ''}`;
}
