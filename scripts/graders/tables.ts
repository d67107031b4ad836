// The sweep's results as Markdown, which docs/results.md sums up.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../harness/base/package.js';

export interface Swept {
  name: string;
  result: string;
  findings: { id: string; summary: string; confirmed: boolean }[];
  /** falsepass's probes that got full marks, or `null` if it gave no result. */
  leads: string[] | null;
}

/** A model's labels for one grader. `design` lists the findings that are no fault. */
interface Label {
  what: string;
  design?: string[];
  /** The probe of falsepass's that shows the same fault, if one does. */
  peer?: string;
}

export function tablesOf(all: Swept[]): string {
  const labels: Record<string, Label> = JSON.parse(
    readFileSync(join(packageRoot, 'scripts/graders/labels.json'), 'utf8'),
  );
  const faultsOf = ({ name, findings }: Swept) =>
    findings.filter(({ id }) => labels[name] && !labels[name].design?.includes(id));
  const peerSees = ({ name, leads }: Swept): boolean => leads?.includes(labels[name]?.peer ?? '') === true;
  const accused = all.filter(({ findings }) => findings.length > 0);
  const faulty = accused.filter((each) => faultsOf(each).length > 0);
  const findings = accused.flatMap((each) => each.findings);
  const passed = all.filter(({ result }) => result === 'pass');
  const having = (result: string): string =>
    all.flatMap((each) => (each.result === result ? each.name : [])).join(', ');

  const figures: [string, string | number][] = [
    ['Graders', all.length],
    ['Passed', passed.length],
    ['With a finding', accused.length],
    ['With a finding that is a fault', faulty.length],
    ['Findings', findings.length],
    ['Findings confirmed by a direct call', findings.filter(({ confirmed }) => confirmed).length],
    ['Findings that are faults', faulty.flatMap(faultsOf).length],
    ['Inconclusive', having('inconclusive') || 'none'],
    ['Not audited, for want of golds', having('refused') || 'none'],
    ['Faulty graders in which falsepass shows the fault', faulty.filter(peerSees).length],
    ['Passed graders on which falsepass has a lead', passed.filter(({ leads }) => leads?.length).length],
    [
      'Graders on which falsepass gave no result',
      all.filter(({ result, leads }) => result !== 'refused' && !leads).length,
    ],
  ];
  const rows = accused.map((each) => {
    const { name, findings: own, leads } = each;
    const ids = own.map((finding) => `\`${finding.id}\`${faultsOf(each).includes(finding) ? '' : ' (design)'}`);
    const peer =
      leads === null ? 'no result' : peerSees(each) ? 'shows it' : leads.length > 0 ? 'other leads' : 'no lead';
    return [name, ids.join(', '), labels[name]?.what ?? 'NOT LABELLED', peer];
  });
  return [table(['Measure', 'Count'], figures), table(['Grader', 'Findings', 'What it does', 'falsepass'], rows)].join(
    '\n\n',
  );
}

function table(header: string[], rows: (string | number)[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
