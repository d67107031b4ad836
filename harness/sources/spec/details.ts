import { ReadExchange } from '../../../ledger/run/calls.js';
import { shareText, UNKNOWN } from '../../../ledger/text/figures.js';
import type { StoredAudit } from '../../audit/derive.js';
import { tallyOf } from '../../audit/sentences.js';
import type { AuditFinding, AuditReport, Counterexample } from '../../audit/types.js';
import { jsonText } from '../../base/exact-json.js';
import { groupBy } from '../../base/maps.js';
import type { Assessment } from '../../controls/assess.js';
import type { Control } from '../../controls/types.js';
import type { Severity } from '../../findings/finding.js';
import { MARK_OF_STATUS, worstFirst } from '../../report/audit/clauses.js';
import { diffLines } from '../../report/audit/diff-lines.js';
import {
  claimsOf,
  contextBlocks,
  controlText,
  facts,
  MARK_OF_ASSESSMENT,
  modelTurns,
  note,
  quote,
} from '../../report/blocks.js';
import type { Figure, Item, Layer, Overview, Query, Story } from '../../report/page.js';
import type { CsvRow, Tell } from '../../report/types.js';
import { artifactOf } from '../../spec/bytes.js';
import type { Artifact, Spec } from '../../spec/types.js';
import { type AuditCall, heldIn, variantOf } from './controls.js';
import type { SpecEvidence } from './evidence.js';
import { assessCalls } from './verdicts.js';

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

/** The heat maps of a spec's audit, and the story of each of its calls. */
export function overview({ report, fold }: StoredAudit, tell: Tell): Omit<Overview, 'findings'> {
  const evidence = fold as typeof fold & SpecEvidence;
  const calls = callsOf(evidence);
  for (const call of calls) tell(storyOf(call, evidence.spec));
  const header = ['Call', 'Control', 'Kind', 'Verdict', 'Result'];
  return {
    layers: layersOf(report, calls),
    tables: [],
    list: { title: 'Calls of the verifier', noun: 'call', header, items: calls.map(itemOf) },
  };
}

/** A row for each clause, and one for the findings that concern no clause, if there are any. */
export function rows({ report }: StoredAudit): CsvRow[] {
  const written = (value: Artifact): string => (typeof value === 'string' ? value : jsonText(value));
  const found = groupBy([...report.findings, ...report.accepted], ({ clause }) => clause);
  const details = (clause: string | null, shown: Counterexample | undefined): CsvRow => {
    const own: AuditFinding[] = found.get(clause) ?? [];
    const idsOf = (severity: Severity): string =>
      own.flatMap((one) => (one.severity === severity ? one.id : [])).join('; ');
    const example = shown
      ? [shown.control, shown.expect, shown.verdict, written(shown.artifact), written(shown.context)]
      : Array<null>(5).fill(null);
    return [...example, idsOf('finding'), idsOf('accepted'), own.flatMap(tallyOf).join('; ')];
  };
  const [general] = found.get(null) ?? [];
  return [
    'clause status declared calls wrong reason control expect verdict artifact context findings accepted kinds'.split(
      ' ',
    ),
    ...report.clauses.map(({ id, status, declared, calls, wrong, reason, counterexample }) => [
      ...[id, status, declared, calls, wrong, reason ?? null],
      ...details(id, counterexample),
    ]),
    ...(general
      ? [[NO_CLAUSE, null, null, null, null, general.summary, ...details(null, general.counterexample)]]
      : []),
  ];
}

const NO_CLAUSE = '(the whole spec)';

const PURPOSES = {
  again: 'asked again',
  shrink: 'shrinking',
  limit: 'further past the limit',
  fault: 'injected fault',
  'after-crash': 'asked after its crashes',
  first: 'the first call of a new process',
  'judge-probe': 'probe of the judge',
};

/** One call of the verifier, as a report tells it. */
interface ToldCall {
  /** Its control's id, and after that `.2`, `.3` for later calls on the same control. */
  id: string;
  call: AuditCall;
  control: Control;
  base: string;
  /** The control's kind, or why the call was made if it does not count. */
  kind: string;
  /** Only a call that counts towards a clause has one. */
  assessment: Assessment | undefined;
}

function callsOf({ controls, calls }: SpecEvidence): ToldCall[] {
  const assessments = new Map(assessCalls(controls, calls).map(({ call, assessment }) => [call, assessment]));
  const times = new Map<string, number>();
  return calls.map((call) => {
    const control = heldIn(controls, call.control);
    const time = (times.get(control.id) ?? 0) + 1;
    times.set(control.id, time);
    return {
      id: time === 1 ? control.id : `${control.id}.${time}`,
      call,
      control: variantOf(call) ?? control,
      base: control.base,
      kind: call.purpose === 'control' ? control.kind : PURPOSES[call.purpose],
      assessment: assessments.get(call),
    };
  });
}

function itemOf({ id, call, control, kind, assessment }: ToldCall): Item {
  const { verdict } = call.result;
  const result = assessment ?? 'not counted';
  return {
    id,
    figures: [
      ...[controlText(control), kind, verdict].map((text) => ({ text })),
      { text: result, mark: assessment && MARK_OF_ASSESSMENT[assessment] },
    ],
    facets: {
      clause: [control.clause ?? NO_CLAUSE],
      kind: [kind],
      verdict: [verdict],
      result: [result],
    },
  };
}

const ASSESSED: Record<Assessment, string> = {
  held: 'That is right.',
  wrong: 'That is wrong.',
  warning: 'A reasonable verifier may do so, so this is only a warning.',
  error: 'An error is never a catch.',
};

function storyOf({ call, control, base, kind, assessment }: ToldCall, spec: Spec): Story {
  const { bytes, breaks, expect, context } = control;
  const byTheSpec = breaks.length > 0 ? `It breaks ${breaks.join(', ')}.` : 'It meets the spec.';
  const fault = call.purpose === 'fault' ? call.fault : undefined;
  const turn = modelTurns(false);
  const change = { type: 'diff', lines: diffLines(artifactOf(spec, base), artifactOf(spec, bytes)) } as const;
  return {
    sentence: [
      `The verifier ${call.result.verdict === 'error' ? 'gave no verdict' : `answered ${call.result.verdict}`} on a ${controlText(control)}.`,
      assessment ? ASSESSED[assessment] : `The call (${kind}) counts towards no clause.`,
    ].join(' '),
    panels: [
      {
        title: 'The control',
        blocks: [quote('', bytes), note(kind === 'declared' ? 'Its label is declared, not proved.' : byTheSpec)],
      },
      {
        title: 'The verifier',
        blocks: [facts({ Expected: expect, ...claimsOf(call.result), 'Fault injected': fault })],
      },
    ],
    steps: [
      ...(bytes === base ? [] : [{ title: 'Made from a known-good artifact', blocks: [change] }]),
      ...contextBlocks(context).map((block) => ({ title: 'Checked against', blocks: [block] })),
      ...(call.exchanges ?? []).flatMap((exchange) => turn(new ReadExchange(exchange))),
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
