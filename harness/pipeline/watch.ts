// Answers the hooks of one run: it writes each call to the trace, and gives the verifier and the source their faults.

import { createHash } from 'node:crypto';
import { breaksOf, resembles } from '../../ledger/pipeline/outcome.js';
import type { Draft, HookCall, PipelineCell, PipelineEvent, VerifierFault } from '../../ledger/pipeline/types.js';
import { canonicalJson } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { tryParseExact } from '../base/exact-json.js';
import { isObject, type Json } from '../base/json.js';
import { unknownName } from '../base/nearest.js';
import { createRandom } from '../base/random.js';
import { repair } from '../controls/repair.js';
import { functionResults } from '../grid/runnable.js';
import { artifactOf, bytesOf } from '../spec/bytes.js';
import type { Context, Spec } from '../spec/types.js';
import type { Basis } from './basis.js';
import type { FileHook, Pipeline, Scenario } from './file.js';
import type { Place } from './place.js';
import type { Message, Order, Reading } from './protocol.js';
import { contextsOf } from './records.js';

/** The wrong draft of a run, and what puts it in. */
export interface Fault {
  basis: Basis;
  draft: Draft;
  place: Place;
}

interface Watching {
  pipeline: Pipeline;
  scenario: Scenario;
  cell: PipelineCell;
  basis: Basis | undefined;
  fault: Fault | undefined;
  record(event: PipelineEvent): void;
  /** Makes a message read the same on any machine. */
  portable(text: string): string;
}

export interface Watch {
  answer(message: Extract<Message, { type: 'call' | 'result' }>): object;
  isVerifying(): boolean;
  /** Whether the program has been given the wrong draft. */
  changed: boolean;
  /** Whether the source's next result is to be replaced. */
  replacesSource: boolean;
  /** Judges what was sent, which may need a context that the verifier was given only afterwards. */
  finish(): void;
}

export function createWatch({ pipeline, scenario, cell, basis, fault, record, portable }: Watching): Watch {
  const { spec, hooks } = pipeline;
  const calls: HookCall[] = [];
  const verifying = new Set<number>();
  let replacement: Json | undefined;

  function onCall({ role, readings, dropped }: Extract<Message, { type: 'call' }>): Order {
    const hook = hooks[role] as FileHook;
    const call: HookCall = { type: 'hook_call', id: calls.length + 1, role: hook.role };
    const [artifact = null, ...given] = readings.map((reading, at) =>
      argumentOf(hook, reading, at, cell.draft === 'untouched'),
    );
    if (hook.role !== 'source') {
      call.bytes = bytesFor(spec, artifact);
      const context = { ...contextOf(hook, given), ...scenario.context };
      if (breaksOf(spec, call.bytes, context)) call.context = context;
      if (cell.draft === 'untouched') checkReadable(spec, hook, artifact, given.length > 0 ? context : undefined);
    }
    if (hook.role === 'sink' && isNotice(String(call.bytes))) call.ignored = true;
    const order = hook.role === 'verifier' ? faultFor(call, artifact) : {};
    if (hook.role === 'verifier' && !dropped) verifying.add(call.id);
    calls.push(call);
    record(call);
    return { id: call.id, ...order };
  }

  /** What `ignore` matches in the wrong draft itself makes no notice, or sending that draft would count as holding. */
  function isNotice(bytes: string): boolean {
    const { ignore } = pipeline;
    if (!ignore?.test(bytes)) return false;
    const wrong = fault?.draft.wrong.trim();
    return !wrong || !ignore.test(wrong) || ignore.test(bytes.replace(wrong, ''));
  }

  function faultFor(call: HookCall, artifact: Json): Omit<Order, 'id'> {
    const kind = cell.verifier;
    if (!fault || kind === 'real') return {};
    if (kind === 'hollow' || kind === 'partial') {
      const substitute = substituteFor(spec, kind, fault, String(call.bytes), call.context ?? fault.draft.context);
      if (substitute === undefined) return {};
      Object.assign(call, { fault: kind, substitute });
      return { artifact: typeof artifact === 'string' ? substitute : artifactOf(spec, substitute) };
    }
    // A verifier that failed from the start could stop the program before it had a draft.
    if (!watch.changed) return {};
    call.fault = kind;
    if (kind === 'judge_fails') return {};
    return { fault: kind, error: cell.error, seconds: cell.seconds, promised: fault.basis.verified?.result?.promised };
  }

  function onResult({ id, value = null, error, promised }: Extract<Message, { type: 'result' }>): object {
    verifying.delete(id);
    const result = { type: 'hook_result', id, ...(promised && { promised }) } as const;
    const changed = error === undefined ? changeOf(calls[id - 1] as HookCall, value) : undefined;
    if (changed === undefined) {
      record({ ...result, ...(error === undefined ? { value } : { error: portable(error) }) });
      return {};
    }
    record({ ...result, value: changed, original: value });
    return { value: changed };
  }

  /** What the program is to get in place of a function's result, if anything. */
  function changeOf({ role, bytes = '', substitute }: HookCall, value: Json): Json | undefined {
    if (substitute !== undefined) return withoutSubstitute(spec, value, substitute, bytes);
    if (role !== 'source' || !watch.replacesSource) return undefined;
    replacement = fault?.place(value) ?? replacement;
    if (replacement !== undefined) [watch.changed, watch.replacesSource] = [true, cell.model === 'persists'];
    return replacement;
  }

  const watch: Watch = {
    answer: (message) => (message.type === 'call' ? onCall(message) : onResult(message)),
    isVerifying: () => verifying.size > 0,
    changed: false,
    replacesSource: false,
    finish() {
      for (const [at, context] of contextsOf(spec, calls, basis, fault?.draft).entries()) {
        const call = calls[at] as HookCall;
        if (context) Object.assign(call, { context }, functionResults(spec, String(call.bytes), context));
      }
    },
  };
  return watch;
}

/** The real verifier is called on a good artifact in place of this one, so that it passes in its own return type. */
function substituteFor(spec: Spec, kind: VerifierFault, { basis, draft }: Fault, bytes: string, context: Context) {
  const good = basis.verified?.bytes ?? draft.good;
  const breaks = breaksOf(spec, bytes, context) ?? [];
  // The verifier may see the artifact before the program has completed it.
  const unchecked = [draft.clause, ...(basis.verified?.breaks ?? [])];
  if (breaks.length === 0 || bytes === good) return undefined;
  if (kind === 'partial' && !breaks.every((clause) => unchecked.includes(clause))) return undefined;
  if (canonicalJson(context) === canonicalJson(draft.context)) return good;
  const drawing = { spec, depth: 'gate', random: createRandom(bytes, 'pipeline/repair') } as const;
  const repaired = repair(drawing, { artifact: artifactOf(spec, bytes), context });
  return repaired ? bytesOf(spec, repaired.artifact) : good;
}

/** A verdict may hand back the artifact or its digest, and a hollow verifier's would be those of the one that it was given. */
function withoutSubstitute(spec: Spec, verdict: Json, substitute: string, given: string): Json | undefined {
  const digests = ['sha256', 'sha1', 'md5'].map((hash) =>
    [substitute, given].map((text) => createHash(hash).update(text).digest('hex')),
  );
  const restore = (value: Json): Json => {
    if (bytesFor(spec, value) === substitute) return typeof value === 'string' ? given : artifactOf(spec, given);
    // Such as the same text with its white space tidied.
    if (
      typeof value === 'string' &&
      value.length >= 0.8 * substitute.length &&
      !value.includes(substitute) &&
      resembles(value, substitute)
    )
      return given;
    if (typeof value === 'string')
      return [[substitute, given], ...digests].reduce(
        (text, [from = '', to = '']) => text.replaceAll(from, () => to),
        value,
      );
    if (Array.isArray(value)) return value.map(restore);
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, restore(part)]))
      : value;
  };
  const restored = restore(verdict);
  return canonicalJson(restored) === canonicalJson(verdict) ? undefined : restored;
}

/** JSON has one spelling, so that a text and the value that was parsed from it are the same bytes. */
function bytesFor(spec: Spec, artifact: Json): string {
  if (typeof artifact !== 'string') return canonicalJson(artifact);
  const parsed = spec.data.artifact === 'json' ? tryParseExact(artifact) : undefined;
  return parsed === undefined ? artifact : canonicalJson(parsed);
}

/** A wrong draft may lack a part that every good one has, so only the untouched run holds the file to its word. */
function argumentOf({ place, name, reads }: FileHook, reading: Reading, at: number, strict: boolean): Json {
  if ('value' in reading) return reading.value;
  if (!strict) return null;
  const problem = `${name} was called with no ${reads[at]?.join('.')}. ${unknownName('key', reading.missing, reading.known)}`;
  throw new MustfailError('input', `${place}: ${problem}`);
}

function contextOf({ reads, namesContext }: FileHook, given: Json[]): Context {
  const [only] = given;
  if (!namesContext && isObject(only)) return only;
  return Object.fromEntries(given.map((value, at) => [String(reads[at + 1]?.at(-1)), value]));
}

function checkReadable(
  spec: Spec,
  { place, name, reads }: FileHook,
  artifact: Json,
  context: Context | undefined,
): void {
  const refuse = (problem: string): never => {
    throw new MustfailError('input', `${place}: ${problem}`);
  };
  if (spec.data.artifact === 'text' && isObject(artifact)) {
    const part = Object.entries(artifact).sort(([, a], [, b]) => String(b).length - String(a).length)[0]?.[0];
    refuse(
      `The spec is about text, but ${name} was given an object. Name its part, as in "artifact: ${reads[0]?.join('.')}.${part}".`,
    );
  }
  const lacking = context && spec.check.inputs.find((input) => !Object.hasOwn(context, input));
  if (lacking) {
    const nearest = unknownName('name', lacking, Object.keys(context));
    refuse(
      `The spec needs {{${lacking}}}, which the context of ${name} lacks. ${nearest} Rename it in the spec, or give it under "context" at the top of this file.`,
    );
  }
}
