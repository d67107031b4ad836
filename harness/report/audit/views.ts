import type { AuditReport, ClauseReport, ClauseStatus, Rate, SourceName } from '../../audit/types.js';
import { counted } from '../../base/printable.js';
import { datasetView } from '../../sources/dataset/report/view.js';
import type { Mark } from '../page.js';
import { listed } from '../text.js';
import { percent } from './sentences.js';

/** What is said of an audit as a whole, which depends on the source of its controls. */
export interface SourceView {
  title(report: AuditReport): string;
  /** Sentences on how much was tested. */
  coverage(report: AuditReport): string[];
  /** What a pass has shown, such as "4 of 4 clauses enforced". */
  held(report: AuditReport): string;
  /** The warnings, where there is a shorter way to tell them than one by one. */
  warnings?(report: AuditReport): string[];
  /** The sentence at the top of a page, where the first finding or `held` is not enough. */
  lead?(report: AuditReport): string | undefined;
}

export const VIEWS: Record<SourceName, SourceView> = {
  dataset: datasetView,
  spec: {
    title: ({ spec, seed }) => `Audit against ${spec.id} version ${spec.version}, seed ${seed}`,
    coverage: coverageLines,
    held: (report) => `${having(report, 'enforced').length} of ${counted(report.clauses.length, 'clause')} enforced`,
    lead(report) {
      const enforced = `${having(report, 'enforced').length} of ${counted(report.clauses.length, 'clause')}`;
      if (report.result === 'pass')
        return `The verifier enforces ${enforced}, with no ${report.accepted.length > 0 ? 'new ' : ''}finding.`;
      const accused = new Set(report.findings.map(({ clause }) => clause));
      const [blind = [], partial = []] = (['blind', 'partial'] as const).map((status) =>
        having(report, status).filter((id) => accused.has(id)),
      );
      const faults = [
        ...(blind.length > 0 ? [`does not enforce ${listed(blind, 2)}`] : []),
        ...(partial.length > 0 ? [`enforces ${listed(partial, 2)} only in part`] : []),
      ];
      return faults.length > 0 ? `The verifier ${faults.join(', and ')}.` : undefined;
    },
  },
};

function having({ clauses }: AuditReport, status: ClauseStatus): string[] {
  return clauses.filter((clause) => clause.status === status).map(({ id }) => id);
}

/** The worst first. */
export const MARK_OF_STATUS: Record<ClauseStatus, Mark> = {
  blind: 'bad',
  partial: 'bad',
  error: 'unsure',
  'not-isolated': 'unsure',
  enforced: 'good',
};

export function worstFirst({ clauses }: AuditReport): ClauseReport[] {
  return Object.keys(MARK_OF_STATUS).flatMap((status) => clauses.filter((clause) => clause.status === status));
}

export function detailOf({ calls, wrong, reason, declared, parts }: ClauseReport): string {
  const detail = reason ?? `${wrong} of ${counted(calls, 'verdict')} wrong`;
  if (parts && reason === undefined) {
    const { total, untested } = parts;
    const left = untested.length > 0 ? ` (not ${listed(untested)})` : '';
    return `${detail}; ${total - untested.length} of ${counted(total, 'part')} tested${left}`;
  }
  return declared ? `${detail} (declared, not proved)` : detail;
}

function coverageLines(report: AuditReport): string[] {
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
