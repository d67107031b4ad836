import { groupBy } from '../../audit/derive/outcomes.js';
import { deriveReport } from '../../audit/derive/report.js';
import { readEvidence } from '../../audit/evidence.js';
import type { AuditReport, Finding } from '../../audit/types.js';
import type { Assessment } from '../../controls/assess.js';
import { restoreSpec } from '../../spec/restore.js';
import { facts } from '../blocks.js';
import type { Figure, Layer, Page, Query, Step } from '../page.js';
import { shareText, UNKNOWN } from '../text.js';
import type { Tell } from '../types.js';
import { callsOf, itemOf, NO_CLAUSE, storyOf, type ToldCall } from './calls.js';
import { diffLines } from './diff.js';
import { leadOf, MARK_OF_STATUS, worstFirst } from './lead.js';
import { findingText } from './text.js';

const KINDS = ['clause', 'probe', 'known-good', 'fixed', 'declared'];

const LAYERS: [Assessment, title: string, legend: string][] = [
  [
    'wrong',
    'Wrong verdicts',
    'Calls in which a known-bad artifact passed or a known-good one did not, by kind of control.',
  ],
  ['warning', 'Warnings', 'Calls on which the verifier disagreed with the spec, as a reasonable one may.'],
  ['error', 'Errors', 'Calls in which the verifier gave no verdict.'],
];

export async function auditPage(dir: string, tell: Tell): Promise<Page> {
  const evidence = readEvidence(dir);
  const report = deriveReport(evidence);
  const spec = restoreSpec(evidence.plan.spec);
  const calls = callsOf(evidence);
  for (const call of calls) tell(storyOf(call, spec));
  const header = ['Call', 'Control', 'Kind', 'Verdict', 'Result'];
  return {
    lead: leadOf(report),
    findings: report.findings.map(findingStep),
    layers: layersOf(report, calls),
    tables: [],
    list: { title: 'Calls of the verifier', noun: 'call', header, items: calls.map(itemOf) },
  };
}

function findingStep(finding: Finding): Step {
  const { counterexample: example, fault } = finding;
  const context = example && Object.keys(example.context).length > 0 ? JSON.stringify(example.context) : undefined;
  return {
    title: findingText(finding),
    mark: 'bad',
    link: example && { open: example.control },
    blocks: [
      ...(example ? [{ type: 'diff', lines: diffLines(example.good, example.artifact) } as const] : []),
      facts({ Context: context, 'It said': example?.reason, 'Likely fault': fault }),
    ],
  };
}

function layersOf(report: AuditReport, calls: ToldCall[]): Layer[] {
  const counting = calls.filter(({ assessment }) => assessment);
  const kinds = KINDS.filter((kind) => counting.some((call) => call.kind === kind));
  const byClause = groupBy(counting, ({ control }) => control.clause ?? NO_CLAUSE);
  const statuses = worstFirst(report).map(({ id, status, declared }): [string, Figure] => [
    id,
    { text: declared ? `${status} (declared)` : status, mark: MARK_OF_STATUS[status] },
  ]);
  if (byClause.has(NO_CLAUSE)) statuses.push([NO_CLAUSE, { text: '' }]);

  return LAYERS.map(([result, title, legend]) => {
    const square = (own: ToldCall[], link: Query): Figure => {
      const [count, n] = [own.filter(({ assessment }) => assessment === result).length, own.length];
      return n === 0
        ? { text: UNKNOWN }
        : { text: shareText({ count, n }), share: count / n, link: { ...link, result } };
    };
    const rows = statuses.map(([clause, status]) => {
      const own: ToldCall[] = byClause.get(clause) ?? [];
      const parts = kinds.map((kind) =>
        square(
          own.filter((call) => call.kind === kind),
          { clause, kind },
        ),
      );
      return [{ text: clause, link: { clause } }, ...parts, square(own, { clause }), status];
    });
    return { title, legend, harmful: true, header: ['Clause', ...kinds, 'All', 'Status'], rows };
  });
}
