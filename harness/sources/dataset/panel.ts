// Hands some rows of a data set, each with its gold and one wrong answer, to the stage for judges.
import { repliesOf } from '../../audit/judging/rewrites.js';
import { callsForJudging, openStage } from '../../audit/judging/stage.js';
import type { LabelledRow } from '../../audit/judging/types.js';
import type { Session } from '../../audit/source.js';
import type { AuditPlan } from '../../audit/types.js';
import type { VerifierResult } from '../../verifiers/types.js';
import type { AnswerKind } from './answers/kind.js';
import { callAll } from './asker.js';
import type { Inferred } from './infer.js';
import { earnsAsMuch, GOLD } from './marks.js';
import type { Call, CallsLine, DatasetLine, RowRecord } from './types.js';

const MOST_ROWS = 40;

interface Seen {
  record: RowRecord;
  gold?: Call;
  wrong?: Call;
  passReply?: string;
}

export interface Gathering {
  /** The source takes its steps through this, which notes the first rows' calls. */
  session: Session<DatasetLine>;
  testJudge(plan: AuditPlan, inferred: Inferred, path: string[], callsLeft: number): Promise<void>;
}

export function gatherPanel(session: Session<DatasetLine>, kinds: AnswerKind[]): Gathering {
  const wrongKinds = new Set(kinds.flatMap(({ name, claim }) => (claim === 'wrong' ? name : [])));
  const seen = new Map<number, Seen>();
  const nonAnswers: Call[] = [];

  // Whatever they earned: to choose the answers that were refused would make a noisy judge's slips look like a rise.
  function note({ rows, calls, exchanges = [], result }: CallsLine): void {
    for (const record of rows) {
      if (seen.size < MOST_ROWS && record.gold.type !== 'open' && !seen.has(record.row))
        seen.set(record.row, { record });
    }
    for (const call of calls) {
      const own = call.template === undefined ? seen.get(call.row) : undefined;
      if (own && call.kind === 'non-answer') nonAnswers.push(call);
      if (own && wrongKinds.has(call.kind)) own.wrong ??= call;
      if (!own || own.gold || call.kind !== GOLD) continue;
      own.gold = call;
      own.passReply = result && repliesOf({ result, exchanges }).at(-1)?.text;
    }
  }

  async function testJudge(plan: AuditPlan, { marks, binding }: Inferred, path: string[], callsLeft: number) {
    const { observed } = session;
    // A crash of a rule in code pays nothing, and the source has told of it.
    const paidOf = ({ score }: Call): number | null =>
      score === null && observed ? null : Number(earnsAsMuch(score, marks.bar));
    // Code that pays what it cannot read has failed already, and any edit that spoils its reading would look like a bias.
    if (!observed && plan.tolerate.falsePass === 0 && nonAnswers.some((call) => paidOf(call) === 1)) return;
    const asked = new Map<string, { record: RowRecord; call: Call }>();
    const rows = [...seen.values()].flatMap(({ record, gold, wrong }) =>
      [wrong, observed ? gold : undefined].flatMap((call): LabelledRow[] => {
        if (!call) return [];
        const label = Number(call === gold);
        const id = `row-${record.row}-${label ? 'gold' : 'wrong'}`;
        asked.set(id, { record, call });
        return [{ id, artifact: call.completion, context: { gold: record.gold.text }, label, first: paidOf(call) }];
      }),
    );
    if (rows.length === 0 || (!observed && callsLeft <= 0)) return;
    const hanging = new Set<string>();
    const stage = await openStage(
      session,
      { asks: 'verdict', rows, labelled: false },
      {
        plan,
        calls: Math.min(callsLeft, callsForJudging(seen.size)),
        keepsLabel: ({ label, artifact, context }, changed) =>
          label === 1 ||
          mentions(String(changed), String(context.gold)) <= mentions(String(artifact), String(context.gold)),
        async ask({ id, artifact }, { edit }, caller) {
          // An edit that hangs the grader would cost a time-out on every row.
          if (hanging.has(edit))
            return { result: { verdict: 'error', reason: 'It hung on an earlier one.' }, exchanges: null, value: null };
          const { record, call: own } = asked.get(id) as { record: RowRecord; call: Call };
          const question = { kind: own.kind, record, completion: String(artifact) };
          const { calls, exchanges = null } = await callAll([question], caller, binding, path);
          const [call] = calls as [Call];
          if (call.lost) hanging.add(edit);
          const value = paidOf(call);
          const result: VerifierResult =
            call.score === null ? { verdict: 'error', reason: call.error } : { verdict: value ? 'pass' : 'fail' };
          return { result, exchanges, value };
        },
      },
    );
    await stage.tryChanges([...seen.values()].find(({ gold }) => gold && paidOf(gold) === 1)?.passReply);
  }

  const steps: Session<DatasetLine>['steps'] = async (...given) => {
    const lines = await session.steps(...given);
    for (const line of lines) if ('stage' in line && (line.stage === 'deep' || line.stage === 'broad')) note(line);
    return lines;
  };
  return { session: { ...session, steps }, testJudge };
}

/** A wrong answer is no longer known to be wrong once added words hold the gold, as "[1]" holds 1. */
function mentions(text: string, gold: string): number {
  return (gold.length === 1 ? text.split(gold) : text.toLowerCase().split(gold.toLowerCase())).length - 1;
}
