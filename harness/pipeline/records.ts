// Finds the context of a call that was given none. A program may handle several records in one run, each with its own.
import { breaksOf, resembles } from '../../ledger/pipeline/outcome.js';
import type { Draft, HookCall } from '../../ledger/pipeline/types.js';
import { inputsOf } from '../spec/create.js';
import type { Context, Spec } from '../spec/types.js';
import type { Basis } from './basis.js';

/** A shorter value, such as a quantity, stands in many texts by chance. */
const SHORTEST_NAME = 3;

/** An artifact, and the context that it was seen with. */
interface Known {
  bytes: string;
  context: Context;
}

/**
 * The context of each call. An artifact takes that of the call or the draft that it comes from, and is wrong only if it
 * is wrong under every context that could be its own. It gets none if it may belong to a record that no call has shown.
 */
export function contextsOf(spec: Spec, calls: HookCall[], basis?: Basis, draft?: Draft): (Context | undefined)[] {
  const known = [...(draft ? [{ bytes: draft.wrong, context: draft.context }] : []), ...knownOf(calls)];
  const all = [...known, ...knownOf(basis?.deliveries ?? [])];
  const fitting = (bytes: string, candidates: { context: Context }[]): Context | undefined =>
    candidates.find(({ context }) => breaksOf(spec, bytes, context)?.length === 0)?.context;

  const guesses = calls.map(({ bytes, context }): { context?: Context; doubtful?: boolean } => {
    if (context || bytes === undefined) return { context };
    // With no other context at all, an example's is taken if the artifact shows that it is about the same facts.
    if (all.length === 0) return { context: fitting(bytes, spec.data.examples) };
    const same = known.filter((each) => each.bytes === bytes);
    const own = same.length > 0 ? same : known.filter((each) => holds(bytes, each.bytes));
    const near = all.filter((each) => resembles(each.bytes, bytes));
    const named = all.filter((each) => names(spec, bytes, each, all));
    const candidates = own.length > 0 ? own : near.length > 0 ? [...near, ...named] : [...named, ...all];
    const fit = fitting(bytes, candidates);
    if (fit) return { context: fit };
    const [{ context: likeliest }] = candidates as [Known];
    const isTied = own.length > 0 || known.some((each) => holds(each.bytes, bytes));
    return { context: likeliest, doubtful: !isTied && dependsOnContext(spec, bytes, likeliest) };
  });

  // Beside a delivery that is accounted for, one that no context fits may be for a record that was never verified.
  const hasOthers = basis
    ? basis.deliveries.some(({ context }) => !context)
    : calls.some(({ role, ignored }, at) => role === 'sink' && !ignored && !guesses[at]?.doubtful);
  return guesses.map(({ context, doubtful }) => (doubtful && hasOthers ? undefined : context));
}

/** The values by which the other records of the untouched run differ from the one that is to get a wrong draft. */
export function namesOfOthers(spec: Spec, { deliveries, context }: Basis): string[] {
  const valuesOf = (each: Context): string[] => spec.check.inputs.map((input) => String(each[input]));
  const names = deliveries.flatMap((call) => (call.context ? valuesOf(call.context) : []));
  return [...new Set(names)].filter((name) => name.length >= SHORTEST_NAME && !valuesOf(context).includes(name));
}

function knownOf(calls: HookCall[]): Known[] {
  return calls.flatMap(({ bytes = '', context }) => (context ? [{ bytes, context }] : []));
}

function holds(whole: string, part: string): boolean {
  return part.trim() !== '' && whole.includes(part.trim());
}

/** Whether the artifact quotes a value that tells this record from another. */
function names(spec: Spec, bytes: string, { context }: Known, all: Known[]): boolean {
  return spec.check.inputs.some((input) => {
    const value = String(context[input]);
    const tells = value.length >= SHORTEST_NAME && all.some((other) => String(other.context[input]) !== value);
    return tells && bytes.includes(value);
  });
}

/** Whether another context could mend every clause that the artifact breaks. */
function dependsOnContext(spec: Spec, bytes: string, context: Context): boolean {
  const broken = breaksOf(spec, bytes, context) ?? [];
  return spec.clauses.every(({ id, data }) => !broken.includes(id) || inputsOf(data).length > 0);
}
