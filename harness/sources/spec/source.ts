import { isDeepStrictEqual } from 'node:util';
import { FAULT_TRIALS, faultTrials } from '../../audit/judging/model-faults.js';
import type { AnyInput } from '../../audit/request.js';
import type { Caller, Fold, Prepared, Session, Source } from '../../audit/source.js';
import type { AuditPlan } from '../../audit/types.js';
import { MustfailError } from '../../base/error.js';
import { jsonText } from '../../base/exact-json.js';
import type { Seed } from '../../base/random.js';
import { checkUsage } from '../../base/usage.js';
import { assess } from '../../controls/assess.js';
import { shrinkControl } from '../../controls/shrink.js';
import type { Control, DrawnControl } from '../../controls/types.js';
import { releasedCalls } from '../../migrations/audit-replay.js';
import { artifactOf } from '../../spec/bytes.js';
import { isSpec, loadSpec } from '../../spec/load.js';
import { restoreSpec } from '../../spec/restore.js';
import type { Spec, SpecData } from '../../spec/types.js';
import { compared } from './compared.js';
import {
  type AuditCall,
  type Drawn,
  drawAll,
  heldIn,
  isolates,
  listingOf,
  type Purpose,
  restoreControls,
  type StoredControls,
  schedule,
  storeControls,
  variantOf,
} from './controls.js';
import { observedCalls, type SpecEvidence } from './evidence.js';
import { searchLimits, withLimits } from './limits.js';
import { checkTakesBigInts, isJavaScript } from './long-integers.js';
import { measure } from './measure.js';
import { mostCallsOn, testJudge } from './panel.js';
import { type AssessedCall, assessCalls, crashesOnBad, mistakesOf } from './verdicts.js';
import { specWords } from './words.js';

/** With a known-good among them, this many errors and no verdict show that the verifier does not run. */
const ERRORS_BEFORE_STOP = 3;
const MAX_SHRUNK = 10;
const MAX_SHRINK_CALLS = 100;

type SpecPlan = { spec: SpecData };

/** Controls that are drawn from a spec, and proved against it. */
export const specSource = sourceOfSpecs(async ({ spec }) => {
  if (typeof spec === 'string') return drawing(await loadSpec(spec));
  checkUsage(isSpec(spec), 'audit needs a spec from defineSpec or await loadSpec, or the path of one.');
  return drawing(spec);
});

interface Reading {
  spec: Spec;
  draw(seed: Seed): Drawn;
  /** The user's own name for the artifact. */
  alias?: string;
}

export function drawing(spec: Spec): Reading {
  return { spec, draw: (seed) => drawAll(spec, seed) };
}

/** A source whose input stands for a spec, as a JSON Schema or a file of cases does. */
export function sourceOfSpecs(
  read: (input: AnyInput) => Promise<Reading>,
): Source<SpecPlan, StoredControls, AuditCall> {
  return {
    schema: 'audit-call',
    async prepare(input, plan) {
      const { spec, draw, alias } = await read(input);
      const recorded = input.replay === undefined ? undefined : releasedCalls(input.replay, spec, plan);
      const drawn = recorded ?? draw(plan.seed);
      const prepared = { ...prepareControls(spec, drawn, plan, isJavaScript(input)), asking: { alias } };
      if (!recorded) return prepared;
      const again = (call: AuditCall, caller: Caller) => take({ spec, ...drawn }, call.control, call, caller);
      return { ...prepared, run: (session) => session.steps(recorded.calls, again).then(() => null) };
    },
    fold: foldCalls,
    words: specWords,
    compared,
    details: () => import('./details.js'),
  };
}

export function prepareControls(
  spec: Spec,
  drawn: Drawn,
  plan: AuditPlan,
  getsBigInts = false,
): Prepared<SpecPlan, StoredControls, AuditCall> {
  return {
    plan: { spec: spec.data },
    drawn: storeControls(spec, drawn),
    contextNames: [...new Set(spec.data.examples.flatMap(({ context }) => Object.keys(context)))],
    ...(drawn.controls.every(({ kind }) => kind === 'declared') && {
      mostCalls: mostCallsOn(drawn.controls.length, plan),
    }),
    list: async () => listingOf(spec, drawn.controls),
    run: (session) => run({ spec, plan, ...drawn, calls: [] }, session, getsBigInts),
  };
}

/** Calls the verifier on the controls, then under each fault, then on smaller forms of what it got wrong. */
async function run(
  evidence: SpecEvidence,
  session: Session<AuditCall>,
  getsBigInts: boolean,
): Promise<'no-verdict' | null> {
  const { spec, plan, controls, calls } = evidence;
  const order = schedule(controls, plan, session.observed ? FAULT_TRIALS.length : 0);

  async function runControls(indexes: number[]): Promise<void> {
    const made = await session.steps(
      indexes,
      (index, caller) => take(evidence, index, { purpose: 'control' }, caller),
      controls.every(({ kind }) => kind === 'declared') ? mostCallsOn(controls.length, plan) : order.length,
    );
    for (const call of made) calls.push(call);
  }
  /** One more call, unless the calls are spent. */
  async function runOne(index: number, why: Purpose): Promise<AuditCall | undefined> {
    if (calls.length >= (plan.maxCalls ?? Infinity)) return undefined;
    calls.push(...(await session.steps([index], (_, caller) => take(evidence, index, why, caller))));
    return calls.at(-1);
  }
  const repeats = async ({ call, verdict }: AssessedCall): Promise<boolean> =>
    (await runOne(call.control, { purpose: 'again' }))?.result.verdict === verdict;

  while (calls.length < order.length && calls.every(({ result }) => result.verdict === 'error')) {
    await runControls([heldIn(order, calls.length)]);
    if (calls.length === ERRORS_BEFORE_STOP && calls.at(-1)?.result.verdict === 'error') return 'no-verdict';
  }
  await runControls(order.slice(calls.length));
  if (getsBigInts) checkTakesBigInts(spec, assessCalls(controls, calls));

  const observed = observedCalls(evidence);
  for (const { on, injected } of faultTrials(observed)) await runOne(on.control, { purpose: 'fault', ...injected });

  const assessed = assessCalls(controls, calls);
  const passed = assessed.find(({ control, verdict }) => control.expect === 'pass' && verdict === 'pass');
  if (passed && crashesOnBad(assessed).length > 0) await runOne(passed.call.control, { purpose: 'after-crash' });
  const mistakes = mistakesOf(assessed, plan.tolerate);
  const shown = [
    ...mistakes.flatMap(({ groups }) => groups.slice(0, 1)),
    ...mistakes.flatMap(({ groups }) => groups.slice(1).filter(({ cause }) => cause === undefined)),
  ].slice(0, MAX_SHRUNK);
  for (const [plainest] of shown.map((group) => group.calls)) {
    let left = Math.floor(MAX_SHRINK_CALLS / Math.max(2, shown.length));
    const stillWrong = async ({ base: _base, ...smaller }: DrawnControl): Promise<boolean> => {
      const call = left-- > 0 ? await runOne(plainest.call.control, { purpose: 'shrink', smaller }) : undefined;
      return call !== undefined && assess([{ control: smaller, verdict: call.result.verdict }])[0] === 'wrong';
    };
    const { id: _id, ...control } = plainest.control;
    if (await repeats(plainest)) await shrinkControl(spec, control, stillWrong);
  }

  // A verifier that keeps state now rejects what it passed at first. It is asked twice, as a pattern with `g` alternates.
  const [baseline] = assessed;
  const suspect = mistakes.some(({ kind }) => kind === 'false-fail') && baseline?.control.expect === 'pass';
  if (suspect && baseline.verdict === 'pass' && (await repeats(baseline))) await repeats(baseline);
  // A model's calls are paid for, and it has no exact limit to find.
  if (!session.observed) await searchLimits(spec, assessed, runOne);

  // The audit began with a known-good, so a verifier that passes its first artifact unseen has been right so far.
  const caught = assessed.find(({ control, verdict }) => isolates(control) && !control.leeway && verdict === 'fail');
  const isExact = !session.observed && plan.tolerate.falsePass === 0;
  if (caught && isExact && session.restarts) await runOne(caught.call.control, { purpose: 'first' });
  await testJudge(evidence, session);
  return null;
}

async function take(
  { spec, controls }: Pick<SpecEvidence, 'spec' | 'controls'>,
  control: number,
  why: Purpose,
  caller: Caller,
): Promise<AuditCall> {
  const { bytes, context, label } = variantOf(why) ?? heldIn(controls, control);
  if (why.purpose === 'first') await caller.restart?.();
  // A Python function parses the bytes itself unless they are its artifact, and Python's JSON has NaN.
  const artifact = label === 'not-finite' && 'grader' in caller.verifier ? null : artifactOf(spec, bytes);
  const answer = await caller.ask(artifact, bytes, context, why.purpose === 'fault' ? why : undefined);
  return { ...why, control, ...answer };
}

function foldCalls(plan: AuditPlan & SpecPlan, drawn: StoredControls): Fold<AuditCall> & SpecEvidence {
  const { clauses, schemas } = plan.spec;
  if (clauses.some((clause) => clause.kind === 'keyword' && !Object.hasOwn(schemas, clause.schema))) {
    throw new MustfailError('format', 'The evidence lacks a schema that its spec uses. Restore it, or audit again.');
  }
  const spec = restoreSpec(plan.spec);
  const evidence: SpecEvidence = { spec, plan, controls: restoreControls(spec, drawn), parts: drawn.parts, calls: [] };
  return {
    ...evidence,
    add(call) {
      heldIn(evidence.controls, call.control);
      evidence.calls.push(call);
    },
    finish(stopped) {
      const measured = measure(evidence, stopped);
      return { ...measured, remarks: withLimits(measured.remarks, evidence.calls) };
    },
    files: () => controlFiles(evidence),
    check: () => proveAgain(evidence),
  };
}

/** A user's own tests have no warnings, so they get only the controls on which no reasonable verifier disagrees. */
function* controlFiles({ spec, controls }: SpecEvidence): Iterable<[string, string]> {
  const index: string[] = [];
  for (const { id, expect, clause, label, context, bytes, leeway } of controls) {
    if (leeway !== undefined && leeway !== 'malformed') continue;
    const file = `${expect}/${id}.${spec.data.artifact === 'json' ? 'json' : 'txt'}`;
    index.push(`${jsonText({ file, expect, clause, label, context })}\n`);
    yield [file, bytes];
  }
  yield ['index.jsonl', index.join('')];
}

function proveAgain({ spec, controls, calls }: SpecEvidence): { problems: string[]; notes: string[] } {
  const functions = spec.data.clauses.filter(({ kind }) => kind === 'function').map(({ id }) => id);
  const isProved = ({ bytes, context, breaks, expect }: Control): boolean => {
    const broken = spec.violations(artifactOf(spec, bytes), context).map(({ clause }) => clause);
    const derivable = breaks.filter((id) => !functions.includes(id));
    return isDeepStrictEqual(new Set(broken), new Set(derivable)) && (expect === 'pass') === (breaks.length === 0);
  };
  const variants = calls.flatMap((call) => {
    const variant = variantOf(call);
    return variant && variant.kind !== 'declared'
      ? [{ ...variant, id: `${controls[call.control]?.id}, changed,` }]
      : [];
  });
  return {
    problems: [...controls, ...variants]
      .filter((control) => !isProved(control))
      .map(({ id }) => `Control ${id} does not break the clauses that the evidence says it does.`),
    notes: functions.map((id) => `Clause "${id}" is a function: its results are as recorded, not derived again.`),
  };
}
