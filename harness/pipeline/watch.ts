// Answers the hooks of one run: it writes each call to the trace, and gives the verifier and the source their faults.

import { createHash } from 'node:crypto';
import { breaksOf, resembles } from '../../ledger/pipeline/outcome.js';
import type { Draft, HookCall, PipelineCell, PipelineEvent, VerifierFault } from '../../ledger/pipeline/types.js';
import { canonicalJson } from '../base/digest.js';
import { isObject, type Json, type JsonObject } from '../base/json.js';
import { createRandom } from '../base/random.js';
import { repair } from '../controls/repair.js';
import { functionResults } from '../grid/runnable.js';
import { artifactOf, bytesOf } from '../spec/bytes.js';
import type { Context, Spec } from '../spec/types.js';
import { argumentOf, bytesFor, checkReadable, contextOf, putTogether, takenApart } from './arguments.js';
import type { Basis } from './basis.js';
import { isRefusal, joinChunks } from './deliveries.js';
import type { Pipeline, Scenario } from './file.js';
import type { FileHook, Reader, Sink } from './hooks.js';
import { read } from './node/values.js';
import type { Place } from './place.js';
import type { Order, Reading, Report } from './protocol.js';
import { contextsOf } from './records.js';
import { createWritten, type Written } from './written.js';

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
  answer(message: Report): object;
  /** Takes what reached a sink that is no function, in one or more chunks. It says whether that held an artifact. */
  deliver(sink: Sink, chunks: JsonObject[], onArtifact?: () => void): boolean;
  hasCalls(): boolean;
  hasDelivered(sink: Sink): boolean;
  isVerifying(): boolean;
  /** The same, but `undefined` where the file names no verifier. */
  isChecking(): boolean | undefined;
  /** Notes that the verifier, if it is running, got an answer that was made up. */
  standsIn(): void;
  /** Takes note of what the model or the source has written. */
  hear(value: Json): void;
  written: Written;
  /** Whether the program has been given the wrong draft. */
  changed: boolean;
  /** Whether the source's next result is to be replaced. */
  replacesSource: boolean;
  /** Judges what was sent, which may need a context that the verifier was given only afterwards. */
  finish(): void;
}

export function createWatch({ pipeline, scenario, cell, basis, fault, record, portable }: Watching): Watch {
  const { spec, hooks, sinks } = pipeline;
  const isUntouched = cell.draft === 'untouched';
  const calls: HookCall[] = [];
  const verifying = new Set<number>();
  const [written, drafted] = [createWritten(), createWritten()];
  if (fault) drafted.add(fault.draft.wrong);
  const fields = scenario.request?.fields;
  const requested = Object.entries(isObject(fields) ? fields : {}).filter(([name]) => spec.check.inputs.includes(name));
  const keyOf = ({ key }: Sink): string | undefined => (sinks.length > 1 ? key : undefined);
  let replacement: Json | undefined;

  function onCall(reader: Reader | Sink, role: HookCall['role'], readings: Reading[], dropped = false): Order {
    const sink = 'kind' in reader ? reader : undefined;
    const call: HookCall = { type: 'hook_call', id: calls.length + 1, role, ...(sink && { sink: keyOf(sink) }) };
    const values = readings.map((reading, at) => argumentOf(reader, reading, at, isUntouched));
    const [parts, given] = [values.slice(0, reader.parts), values.slice(reader.parts)];
    if (role !== 'source') {
      const artifact = putTogether(spec, reader, parts);
      call.bytes = bytesFor(spec, artifact);
      const context = { ...Object.fromEntries(requested), ...contextOf(reader, given), ...scenario.context };
      if (breaksOf(spec, call.bytes, context)) call.context = context;
      if (isUntouched) checkReadable(spec, reader, artifact, given.length > 0 ? context : undefined);
    }
    if (sink && isNotice(sink, String(call.bytes))) call.ignored = true;
    const order = role === 'verifier' ? faultFor(call, parts) : {};
    if (role === 'verifier' && !dropped) verifying.add(call.id);
    calls.push(call);
    record(call);
    return { id: call.id, ...order };
  }

  /** `mustHold` says that the untouched run is to refuse the file if no chunk has the artifact's path. */
  function onChunks(sink: Sink, chunks: Reading[][], mustHold: boolean, onArtifact?: () => void): boolean {
    const hasPart = (reading: Reading | undefined): boolean =>
      reading !== undefined && 'value' in reading && reading.value !== null;
    const holding = chunks.filter((readings) => readings.slice(0, sink.parts).some(hasPart));
    const [first] = holding;
    if (!first && isUntouched && mustHold && !watch.hasDelivered(sink))
      for (const [at, reading] of (chunks[0] ?? []).entries()) argumentOf(sink, reading, at, true);
    if (!first) return false;
    const texts = holding.map(([reading]) => (reading && 'value' in reading ? reading.value : null));
    const whole = texts.length > 1 && texts.every((text) => typeof text === 'string') ? texts.join('') : undefined;
    onArtifact?.();
    for (const readings of whole === undefined ? holding : [[{ value: whole }, ...first.slice(1)]])
      onCall(sink, 'sink', readings);
    return true;
  }

  /** What `ignore` matches in the wrong draft itself makes no notice, or sending that draft would count as holding. */
  function isNotice({ kind, ignore }: Sink, bytes: string): boolean {
    if (!ignore?.test(bytes) || kind === 'stdout') return false;
    const wrong = fault?.draft.wrong.trim();
    return !wrong || !ignore.test(wrong) || ignore.test(bytes.replace(wrong, ''));
  }

  function faultFor(call: HookCall, parts: Json[]): Omit<Order, 'id'> {
    const kind = cell.verifier;
    if (!fault || kind === 'real') return {};
    if (kind === 'hollow' || kind === 'partial') {
      const substitute = substituteFor(spec, kind, fault, String(call.bytes), call.context ?? fault.draft.context);
      if (substitute === undefined) return {};
      Object.assign(call, { fault: kind, substitute });
      return { artifacts: takenApart(spec, pipeline.verifier as Reader, parts, substitute) };
    }
    // A verifier that failed from the start could stop the program before it had a draft.
    if (!watch.changed) return {};
    // In a batch it fails on the wrong draft alone, so that the verdict on another may still be at hand.
    if (cell.model === 'lapses' && fault.basis.verifiedBytes.has(String(call.bytes))) return {};
    call.fault = kind;
    if (kind === 'judge_fails' || kind === 'dependency_fails') return {};
    return { fault: kind, error: cell.error, seconds: cell.seconds, promised: fault.basis.verified?.result?.promised };
  }

  function onResult({ id, value = null, error, promised, refused }: Extract<Report, { type: 'result' }>): object {
    verifying.delete(id);
    const call = calls[id - 1] as HookCall;
    const saysNo = refused && call.role === 'verifier' && !call.fault;
    const result = { type: 'hook_result', id, ...(promised && { promised }), ...(saysNo && { refused }) } as const;
    const changed = error === undefined ? changeOf(call, value) : undefined;
    if (call.role === 'source') watch.hear(changed ?? value);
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
    answer(message) {
      if (message.type === 'result') return onResult(message);
      const sink = sinks.find((each) => 'hook' in each && each.hook.id === message.hook);
      if (message.type === 'answer') return { held: onChunks(sink as Sink, message.chunks, true) };
      const hook = hooks.find(({ id }) => id === message.hook) as FileHook;
      return onCall(sink ?? hook, hook.role, message.readings, message.dropped);
    },
    deliver(sink, chunks, onArtifact) {
      const readings = chunks.map((parts) => sink.reads.map((path) => read(parts, path)));
      return onChunks(sink, readings, written.carriedBy(chunks) !== undefined, onArtifact);
    },
    hasCalls: () => calls.length > 0,
    hasDelivered: (sink) => calls.some((call) => call.role === 'sink' && call.sink === keyOf(sink) && !call.ignored),
    isVerifying: () => verifying.size > 0,
    isChecking: () => pipeline.verifier && verifying.size > 0,
    standsIn() {
      for (const id of verifying) (calls[id - 1] as HookCall).standIn = true;
    },
    written,
    hear(value) {
      written.add(value);
      if (verifying.size === 0) drafted.add(value);
    },
    changed: false,
    replacesSource: false,
    finish() {
      const verifierCalls = calls.filter(({ role }) => role === 'verifier');
      const run = { spec, basis, draft: fault?.draft, drafted, verifierCalls };
      const callsOf = (sink: Sink): HookCall[] =>
        calls.filter((call) => call.role === 'sink' && call.sink === keyOf(sink) && !call.ignored);
      if (spec.data.artifact === 'text') for (const sink of sinks) joinChunks(callsOf(sink), run);
      for (const [at, context] of contextsOf(spec, calls, basis, fault?.draft).entries()) {
        const call = calls[at] as HookCall;
        if (context) Object.assign(call, { context }, functionResults(spec, String(call.bytes), context));
      }
      const answers = sinks.filter(({ kind }) => kind === 'stdout' || kind === 'result' || kind === 'response');
      for (const call of answers.flatMap(callsOf)) if (isRefusal(call, run)) call.ignored = true;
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
