// Hands the controls of a spec, or the rows of a file of cases, to the stage for judges.
import { repliesOf } from '../../audit/judging/rewrites.js';
import { callsForJudging, type Means, openStage, valueOfVerdict } from '../../audit/judging/stage.js';
import type { LabelledRow } from '../../audit/judging/types.js';
import type { Session } from '../../audit/source.js';
import type { AuditPlan } from '../../audit/types.js';
import { canonicalJson } from '../../base/digest.js';
import { groupsOf } from '../../base/maps.js';
import { prove } from '../../controls/prove.js';
import { artifactOf, bytesOf } from '../../spec/bytes.js';
import type { Spec } from '../../spec/types.js';
import type { SpecEvidence } from './evidence.js';
import { type AssessedCall, assessCalls } from './verdicts.js';

/** A spec's own controls have tested each clause and each harmless variation, so a few known-bads will do. */
const CONTROLS_TRIED = 4;

const isLabelled = (spec: Spec): boolean => spec.data.clauses.every(({ kind }) => kind === 'declared');

/** The bound on an audit of cases. */
export function mostCallsOn(rows: number, { repeats, maxCalls }: AuditPlan): number {
  return Math.min(maxCalls ?? Infinity, rows * repeats + callsForJudging(rows));
}

/** Cases get the stage whatever their verifier. A spec has variations of its own, so there only a model gets it. */
export async function testJudge(
  { spec, plan, controls, calls }: SpecEvidence,
  session: Session<object>,
): Promise<void> {
  const isCases = controls.every(({ kind }) => kind === 'declared');
  if (plan.control !== null || !(isCases || calls.some(({ exchanges }) => exchanges?.length))) return;
  const settled = assessCalls(controls, calls).filter(({ control }) => !control.leeway);
  const distinct = groupsOf(settled, ({ control }) => canonicalJson([control.bytes, control.context])).map(
    ([first]) => first,
  );
  const held = (expect: 'pass' | 'fail'): AssessedCall[] =>
    distinct.filter(
      ({ control, assessment }) => control.expect === expect && control.kind !== 'probe' && assessment === 'held',
    );
  const chosen = isCases ? distinct : held('fail').slice(0, CONTROLS_TRIED);
  const rows = chosen.map(
    ({ control, call }): LabelledRow => ({
      id: `row-${control.id}`,
      artifact: artifactOf(spec, control.bytes),
      context: control.context,
      label: Number(control.expect === 'pass'),
      first: valueOfVerdict(call.result),
    }),
  );

  const keepsLabel: Means['keepsLabel'] = ({ context }, artifact) => {
    const bytes = bytesOf(spec, artifact);
    const proved = prove(spec, {
      kind: 'probe',
      label: 'edited',
      expect: 'fail',
      bytes,
      base: bytes,
      context,
    });
    return proved !== undefined && !proved.leeway;
  };
  const most = isCases
    ? mostCallsOn(controls.length, plan)
    : Math.min(plan.maxCalls ?? Infinity, calls.length + callsForJudging(0));
  const stage = await openStage(
    session,
    { asks: 'verdict', rows, labelled: isCases },
    {
      plan,
      calls: most - calls.length,
      taken: isCases ? calls.length : undefined,
      keepsLabel: isLabelled(spec) ? undefined : keepsLabel,
      async ask({ artifact, context }, _probe, caller) {
        const answer = await caller.ask(artifact, bytesOf(spec, artifact), context);
        return { ...answer, value: valueOfVerdict(answer.result) };
      },
    },
  );
  const [passed] = held('pass');
  await stage.tryChanges(passed && repliesOf(passed.call).at(-1)?.text);
}
