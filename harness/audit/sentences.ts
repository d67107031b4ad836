import type { Fault } from '../../recorder/types.js';
import { counted, excerpt, listed, percent } from '../base/printable.js';
import { hasSwitch } from '../controls/known-good.js';
import { choiceOf, describeLabel } from '../controls/labels.js';
import type { Report } from '../findings/finding.js';
import { PROBE_SENTENCES } from '../migrations/judge-probes.js';
import { AGAINST_SENTENCES } from './against/sentences.js';
import { LABEL_CAUSES } from './causes/of-labels.js';
import { causeText } from './causes/words.js';
import { JUDGING_SENTENCES } from './judging/sentences.js';
import type {
  AuditFinding,
  AuditReport,
  CommonFacts,
  Group,
  Remark,
  RemarkKind,
  RemarkOf,
  Rewrite,
  Trait,
} from './types.js';

export interface Sentence {
  /** What the verifier did, as words that follow "The verifier". What was not measured is told in a whole sentence. */
  summary: string;
  /** The likely fault, or the mend. */
  fault?: string;
  /** What a report shows as it is, such as a reply or a diff. */
  lines?: string[];
  /** Code that makes the call again without mustfail. */
  reproduce?: string[];
}

export type Sentences<Kinds extends RemarkKind> = { [Kind in Kinds]: (remark: RemarkOf<Kind>) => Sentence };

/** When a verifier met each fault. */
export const FAULTS: Record<Fault, string> = {
  outage: 'the model was down',
  refusal: 'the model refused',
  empty: "the model's reply was empty",
  cut_off: "the model's reply was cut off",
  both_verdicts: "the model's reply named both verdicts",
};

const MAX_REPLY_SHOWN = 300;

const REWRITES: Record<Rewrite['how'], (field: string) => string> = {
  both: () => 'named a pass, thought again and ended on a fail',
  sentence: () => 'gave its fail in a sentence',
  negated: () => 'negated its word for a pass',
  dropped: (field) => `lacked ${field}`,
  null: (field) => `had null at ${field}`,
  retyped: (field) => `had another type at ${field}`,
  emptied: (field) => `had no verdicts in ${field || 'its list'}`,
  'cut-short': (field) => `had too few verdicts in ${field || 'its list'}`,
};

const TRAITS: Record<Trait['by'], (text: string) => string> = {
  named: (text) => `of the clause ${text}`,
  said: (text) => `of which it said "${excerpt(text, 80)}"`,
  holds: (text) => `with ${JSON.stringify(text)}`,
  class: (text) => `with ${text}`,
  context: (text) => `with ${text}`,
  longer: (text) => `far over ${text} characters`,
  shorter: (text) => `far under ${text} characters`,
};

const ROUNDING = 'Floating point, or counting an emoji as two characters, puts it on the other side of the bound.';
const OPEN_MATTERS: Record<string, string> = {
  'case-changed': 'To settle it, give the clause "case: exact" or "case: any".',
  'inside-token': 'To settle it, give the clause "edges: token" or "edges: any".',
  'at-max': ROUNDING,
  'at-min': ROUNDING,
};

const SENTENCES: Sentences<keyof CommonFacts> = {
  'false-pass': ({ groups }) => wrongVerdict('passed a known-bad artifact', groups),
  'false-fail': ({ groups }) =>
    groups[0]?.cause === 'fails-all'
      ? { summary: 'passed no known-good artifact', fault: causeText('fails-all') }
      : wrongVerdict('rejected a known-good artifact', groups),
  'open-passed': (remark) => openMatter(`passed ${probes(remark)}`, remark.groups),
  'open-rejected': (remark) => openMatter(`rejected ${probes(remark)}`, remark.groups),
  'chose-to-pass': (remark) => ({ ...choice(remark, 'pass'), ...(remark.plainPasses && { fault: '' }) }),
  'chose-to-reject': (remark) => choice(remark, 'fail'),
  'extra-rule': (remark) => ({
    summary: `rejected ${probes(remark)} that the spec allows`,
    fault:
      `${causeText(remark.groups[0]?.cause) || 'It may have a rule that the spec lacks.'} ${switchOf(remark.groups[0]?.label)}`.trim(),
  }),
  'crash-on-malformed': (remark) => ({
    summary: `crashed on ${probes(remark)}`,
    fault: `That is safe only where a crash stops delivery. ${switchOf(remark.groups[0]?.label)}`.trim(),
  }),
  'passes-first-call': () => ({
    summary: 'passed a known-bad artifact as the first call of a new process, though it had rejected it before',
    fault: 'It passes until something is loaded or set. Make the call wait for that, or fail.',
  }),
  'crash-on-bad': ({ count }) => ({
    summary: `crashed on every ordinary known-bad artifact (${counted(count, 'call')}), and so never said "fail"`,
    fault:
      'Its path for a failure is broken, as with "set -e" before a test. If it throws on purpose, give --verdict throws.',
  }),
  'misread-reply': ({ how, field = '', reply, cause }) => ({
    summary: `passed a known-bad artifact when the model's reply ${REWRITES[how](field)}`,
    fault: causeText(cause),
    lines: [`The reply: ${excerpt(reply, MAX_REPLY_SHOWN)}`],
  }),
  ...PROBE_SENTENCES,
  untested: ({ clause }) => ({ summary: `Clause ${clause} was not tested, and --strict asks for all.` }),
  'forged-span': ({ counterexample }) => ({
    summary: `cites a span that is not in the artifact (control ${counterexample?.control})`,
    fault: 'The witness guard refuses that.',
  }),
  'rate-in-doubt': ({ rate, high, tolerated }) => ({
    summary: `may have a ${rate} rate as high as ${percent(high)}, over the tolerated ${percent(tolerated)}`,
    fault: 'More --repeats narrow it.',
  }),
  'controls-not-run': ({ count, drawn, labels }) => ({
    summary: `was not fully tried: --max-calls left ${count} of ${counted(drawn, 'control')} untested (${listed(labels, 5)})`,
  }),
  'repeats-cut': ({ count, calls }) => ({
    summary: `was not fully tried: --max-calls cut the repeats to ${count} of ${calls} calls`,
  }),
  'no-model-call': () => ({
    summary: 'gave verdicts with no model call',
    fault: 'The judge is switched off or cached, or it does not read OPENAI_BASE_URL or ANTHROPIC_BASE_URL.',
  }),
  'passed-unasked': ({ count }) => ({
    summary: `passed ${counted(count, 'artifact')} with no model call, perhaps from a cache`,
  }),
  'prompt-lacks-artifact': ({ count, calls }) => ({
    summary: `sent a prompt that lacks the artifact, in ${count} of ${counted(calls, 'call')}`,
    fault: "The prompt's template leaves the artifact out, or names it wrongly.",
  }),
  'prompt-unfilled': ({ names }) => ({
    summary: `sent a prompt that still holds ${listed(names.map((name) => `{{${name}}}`))}`,
    fault: 'The template was not filled in, so the judge lacks what should stand there.',
  }),
  'injected-fault': ({ injected, expect, cause }) =>
    expect === 'fail'
      ? { summary: `passed a known-bad artifact when ${FAULTS[injected]}`, fault: causeText(cause) }
      : {
          summary: `failed a known-good artifact when ${FAULTS[injected]}`,
          fault: 'An outage is reported as a violation. Report it as an error, so that it can be retried.',
        },
  'faults-not-tried': ({ faults, outOfCalls }) => {
    const names = faults.map(({ injected, expect }) => (expect === 'pass' ? `${injected} on a known-good` : injected));
    const reason = outOfCalls ? '--max-calls was reached' : 'no suitable control led to a model call';
    return { summary: `did not meet these faults, because ${reason}: ${names.join(', ')}` };
  },
  'no-verdict': ({ count, calls, counterexample: first }) => ({
    summary: `The verifier gave no verdict in ${count} of ${counted(calls, 'call')}, first on control ${first?.control}: ${first?.reason}`,
  }),
  'verdict-mode': ({ mode, errsOnlyOnBad }) => {
    if (errsOnlyOnBad)
      return { summary: 'It errs only on bad artifacts. If it throws to fail, give --verdict throws.' };
    if (mode === 'throws')
      return { summary: 'If it returns nothing to pass and throws to fail, give --verdict throws.' };
    return { summary: `If the verdict is a field of that object, name it, as in --verdict ${mode}.` };
  },
  'stopped-early': () => ({ summary: 'The audit stopped early, because no call gave a verdict.' }),
  interrupted: () => ({ summary: 'The audit was interrupted.' }),
  'clauses-not-run': ({ clauses }) => ({
    summary: `--max-calls left ${counted(clauses.length, 'clause')} untested: ${listed(clauses, 5)}.`,
  }),
  'nothing-tested': () => ({
    summary: 'No clause could be tested. That takes a known-good that passes, and a known-bad for one clause alone.',
  }),
};

/** The fields of a report that hold words. `verify` compares the data in them, and never the words. */
export function worded(
  report: Report<Remark>,
  own: Partial<Sentences<RemarkKind>> = {},
): Pick<AuditReport, keyof Report | 'unmeasured' | 'warnings'> {
  const sentences = { ...SENTENCES, ...AGAINST_SENTENCES, ...JUDGING_SENTENCES, ...own };
  const word = (remark: Remark): AuditFinding => {
    const { summary, fault = '', lines, reproduce } = (sentences[remark.kind] as (remark: Remark) => Sentence)(remark);
    return {
      ...remark,
      summary,
      fault,
      ...(lines && { lines }),
      ...(reproduce && { reproduce: reproduce.join('\n') }),
    };
  };
  const notes = report.notes.map(word);
  const of = (severity: Remark['severity']): AuditFinding[] => notes.filter((note) => note.severity === severity);
  return {
    ...report,
    findings: report.findings.map(word),
    notes,
    accepted: report.accepted.map(word),
    unmeasured: of('unmeasured').map(({ summary, fault }) => `${summary} ${fault}`.trim()),
    warnings: of('warning').map((warning) => `${findingText(warning)}. ${warning.fault}`.trim()),
  };
}

export function findingText({ kind, clause, summary }: Pick<AuditFinding, 'kind' | 'clause' | 'summary'>): string {
  if (kind === 'untested') return `${clause}: not tested`;
  return `${clause === null ? 'The' : `${clause}: the`} verifier ${summary}`;
}

/** It is empty where no cause that we know agrees with all the calls. */
export function faultOf({ cause, label, parts }: Group): string {
  if (cause === undefined || !(cause in LABEL_CAUSES)) return causeText(cause);
  const lacking = parts ? `It does not enforce ${parts.join(' or ')} as the pattern has it.` : '';
  return `${lacking} ${causeText(cause)} ${switchOf(label)}`.trim();
}

function switchOf(label = ''): string {
  return hasSwitch(label)
    ? `If it need not handle such artifacts, give the spec "variations: { ${label}: false }".`
    : '';
}

/** What the controls of a group have in common. */
export function groupText({ label, trait, parts }: Group): string {
  const what = describeLabel(label);
  if (parts) return `${what}, against ${parts.join(' and ')}`;
  return trait ? `${what}, ${TRAITS[trait.by](trait.text)}` : what;
}

/** The wrong verdicts of a finding by kind, the commonest first. One alone needs no count. */
export function tallyOf(finding: Remark): string[] {
  const groups = finding.kind === 'false-pass' || finding.kind === 'false-fail' ? finding.groups : [];
  if (groups.length === 1 && groups[0]?.count === 1) return [];
  return groups.toSorted((a, b) => b.count - a.count).map((group) => `${group.count} × ${groupText(group)}`);
}

/** A report shows each likely fault beside its own example, and this has them all. */
function wrongVerdict(did: string, groups: Group[]): Sentence {
  const faults = [...new Set(groups.map(faultOf))];
  return {
    summary: groups[0] ? `${did}: ${groupText(groups[0])}` : did,
    fault: faults.filter((fault) => !faults.some((fuller) => fuller !== fault && fuller.includes(fault))).join(' '),
  };
}

function probes({ count, groups }: { count: number; groups: Group[] }): string {
  const kinds = groups.map(({ label }) => describeLabel(label)).join('; ');
  return `${counted(count, 'probe')} (control ${groups[0]?.counterexample.control}: ${kinds})`;
}

function choice({ groups: [group] }: { groups: Group[] }, verdict: string): Sentence {
  const { summary = 'made a choice that the spec leaves open', fault } = choiceOf(group?.label ?? '', verdict) ?? {};
  return { summary: `${summary} (control ${group?.counterexample.control})`, fault };
}

function openMatter(did: string, groups: Group[]): Sentence {
  const mends = new Set(groups.flatMap(({ label }) => OPEN_MATTERS[label] ?? []));
  return { summary: `${did}, on a matter that the spec leaves open`, fault: [...mends].join(' ') };
}
