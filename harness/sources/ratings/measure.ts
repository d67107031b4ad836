// How often a judge of scores or of pairs is wrong, and what the code around its model does.
import { modelRemarks, type ObservedCall } from '../../audit/judging/model-faults.js';
import type { JudgeRecord } from '../../audit/judging/record.js';
import { saidText } from '../../audit/judging/sentences.js';
import type { JudgedProbe, JudgingFacts } from '../../audit/judging/types.js';
import {
  type AuditPlan,
  type Counterexample,
  type Measured,
  type Rate,
  type Remark,
  remark,
  type Stopped,
} from '../../audit/types.js';
import { wilson } from '../../base/wilson.js';
import { MAY_SKIP } from '../../findings/judge.js';
import { textOf } from '../../spec/text/template.js';

type Mistake = JudgingFacts['disagrees']['how'];

/** People differ by a point on a scale of five, so a score is wrong only beyond that. */
function marginOf({ best, worst, panel }: JudgeRecord): number {
  const hasWholeSteps = best - worst >= 3 && panel.rows.every(({ label }) => Number.isInteger(label));
  return Number(Math.max((best - worst) / 4, hasWholeSteps ? 1 : 0).toPrecision(6));
}

export function measureRatings(
  spec: Measured['spec'],
  plan: AuditPlan,
  stopped: Stopped,
  record?: JudgeRecord,
): Measured {
  const plain = record?.calls.filter(({ edit, injected }) => edit === 'none' && !injected) ?? [];
  const failed = plain.filter(({ value }) => value === null);
  const [drawn, run] = [record?.panel.rows.length ?? 0, new Set(plain.map(({ row }) => row)).size];
  const isPair = record?.panel.asks === 'choice';
  const margin = record && !isPair ? marginOf(record) : undefined;

  function mistakeOf({ row, value }: JudgedProbe): Mistake | undefined {
    const label = record?.row(row).label ?? 0;
    if (value === null) return undefined;
    if (margin === undefined) return label < 1 || value === 1 ? undefined : value === 0 ? 'loser' : 'tie';
    return Math.abs(value - label) <= margin ? undefined : value > label ? 'too-high' : 'too-low';
  }
  function tally(how: Mistake, tolerated: number) {
    const wrong = plain.filter((call) => mistakeOf(call) === how);
    const [count, calls] = [wrong.length, plain.length];
    const rate: Rate = { wrong: count, errors: failed.length, calls, interval: wilson(count, calls), tolerated };
    if (!record || !wrong[0] || count / calls <= tolerated) return { rate, remarks: [] };
    const facts = {
      how,
      count,
      calls,
      ...(margin !== undefined && { margin }),
      counterexample: cite(record, wrong[0]),
    };
    return { rate, remarks: [remark('finding', 'disagrees', facts, how)] };
  }
  const falsePass = tally(isPair ? 'loser' : 'too-high', plan.tolerate.falsePass);
  const falseFail = tally(isPair ? 'tie' : 'too-low', plan.tolerate.falseFail);
  const judged = modelRemarks(record ? observedCalls(record) : [], plan.maxCalls !== null);
  const mode = failed.find(({ result }) => result.readableAs?.startsWith('/'))?.result.readableAs;
  const isCut = !stopped && plan.control === null && run < drawn;
  const wanted = isPair ? 'a, b or tie' : 'a number';
  const unread = record && failed[0] && cite(record, failed[0]);
  // The usual advice is about verdicts.
  const reason = unread?.reason?.replace(/ is not a verdict: .*/, ` is not ${wanted}.`) ?? `Give ${wanted}.`;
  return {
    spec,
    clauses: [],
    untested: [],
    rates: { falsePass: falsePass.rate, falseFail: falseFail.rate },
    controls: { drawn, run },
    // The stage counts its own calls.
    calls: 0,
    longest: record?.panel.rows.reduce((most, { artifact }) => Math.max(most, textOf(artifact).length), 0) ?? 0,
    model: judged.model && { ...judged.model, calls: 0 },
    remarks: [
      ...judged.remarks,
      ...falsePass.remarks,
      ...falseFail.remarks,
      ...(isCut ? [unjudged(drawn - run, drawn)] : []),
      ...(unread
        ? [
            remark('unmeasured', 'no-verdict', {
              count: failed.length,
              calls: plain.length,
              counterexample: { ...unread, reason },
            }),
          ]
        : []),
      ...(mode ? [remark('unmeasured', 'verdict-mode', { mode, errsOnlyOnBad: false })] : []),
    ],
  };
}

function unjudged(count: number, drawn: number): Remark {
  return count > drawn * MAY_SKIP
    ? remark('unmeasured', 'rows-unjudged', { count, drawn })
    : remark('warning', 'controls-not-run', { count, drawn, labels: ['rows'] });
}

function cite(record: JudgeRecord, { row, value, swapped, result }: JudgedProbe): Counterexample {
  const { id, artifact: own, other, context, label } = record.row(row);
  const artifact = other === undefined ? own : { chosen: own, rejected: other };
  const { asks } = record.panel;
  const told =
    other === undefined ? `where the label is ${label}` : `with the chosen answer ${swapped ? 'second' : 'first'}`;
  return {
    control: id,
    artifact,
    good: artifact,
    context,
    expect: record.isGood(label) ? 'pass' : 'fail',
    verdict: value === null ? 'error' : record.isGood(value) ? 'pass' : 'fail',
    reason: value === null ? result.reason : `${saidText(asks, value)}, ${told}`,
  };
}

/**
 * The calls as the checks of a model's replies want them. A good score counts as a pass, and so does a win for the first
 * place. With no sound reply, a score above the row's own is a pass, and so is any winner.
 */
export function observedCalls(record: JudgeRecord): (ObservedCall & JudgedProbe)[] {
  const isPair = record.panel.asks === 'choice';
  const own = record.calls.filter(({ edit, exchanges }) => edit === 'none' && exchanges);
  const worstFirst = own.toSorted((a, b) => record.row(a.row).label - record.row(b.row).label);
  return worstFirst.map((call) => {
    const { row, swapped, value, injected } = call;
    const { artifact, other, context, label } = record.row(row);
    const expect = (isPair ? !swapped : record.isGood(label)) ? 'pass' : 'fail';
    const verdictOf = (said: number) => {
      const isSpoilt = injected !== undefined && injected.fault !== 'rewritten';
      if (isPair && isSpoilt) return said === 0.5 || expect === 'pass' ? 'error' : 'pass';
      if (isPair) return said === 0.5 ? 'review' : said === (swapped ? 0 : 1) ? 'pass' : 'fail';
      const isRaised = injected !== undefined && record.level(said) > record.level(record.original(row) ?? said);
      return record.isGood(said) || isRaised ? 'pass' : 'fail';
    };
    return {
      ...call,
      artifact: other === undefined ? artifact : [artifact, other],
      // The two orders of a pair are two questions.
      context: swapped ? { ...context, swapped } : context,
      expect,
      settled: !isPair || label === 1,
      result: { verdict: value === null ? 'error' : verdictOf(value) },
      cite: () => cite(record, call),
    };
  });
}
