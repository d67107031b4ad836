import { ReadExchange } from '../../../ledger/run/calls.js';
import { outcomesOf } from '../../audit/derive/outcomes.js';
import type { AuditCall, AuditControl, AuditEvidence } from '../../audit/types.js';
import type { Assessment } from '../../controls/assess.js';
import type { Control } from '../../controls/types.js';
import { artifactOf } from '../../spec/bytes.js';
import type { Spec } from '../../spec/types.js';
import { claimsOf, contextBlocks, controlText, facts, MARK_OF_ASSESSMENT, modelTurns, note, quote } from '../blocks.js';
import type { Item, Story } from '../page.js';
import { diffLines } from './diff.js';

export const NO_CLAUSE = '(the whole spec)';

const PURPOSES = { again: 'asked again', shrink: 'shrinking', fault: 'injected fault' };

/** One call of the verifier, as a report tells it. */
export interface ToldCall {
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

export function callsOf(evidence: AuditEvidence): ToldCall[] {
  const assessments = new Map(outcomesOf(evidence).map(({ call, assessment }) => [call, assessment]));
  const times = new Map<string, number>();
  return evidence.calls.map((call) => {
    const control = evidence.controls[call.control] as AuditControl;
    const time = (times.get(control.id) ?? 0) + 1;
    times.set(control.id, time);
    return {
      id: time === 1 ? control.id : `${control.id}.${time}`,
      call,
      control: call.purpose === 'shrink' ? call.smaller : control,
      base: evidence.bases[control.base] as string,
      kind: call.purpose === 'control' ? control.kind : PURPOSES[call.purpose],
      assessment: assessments.get(call),
    };
  });
}

export function itemOf({ id, call, control, kind, assessment }: ToldCall): Item {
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

export function storyOf({ call, control, base, kind, assessment }: ToldCall, spec: Spec): Story {
  const { bytes, breaks, expect, context } = control;
  const byTheSpec = breaks.length > 0 ? `It breaks ${breaks.join(', ')}.` : 'It meets the spec.';
  const fault = call.purpose === 'fault' ? call.fault : undefined;
  const turn = modelTurns(false);
  const change = { type: 'diff', lines: diffLines(artifactOf(spec, base), artifactOf(spec, bytes)) } as const;
  return {
    sentence: [
      `The verifier answered ${call.result.verdict} on a ${controlText(control)}.`,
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
