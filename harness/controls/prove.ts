import { digestText } from '../base/digest.js';
import { artifactOf, bytesOf } from '../spec/bytes.js';
import { otherVerdicts } from '../spec/create.js';
import type { Context, Example, Spec } from '../spec/types.js';
import { isAlwaysOpen, traitOf } from './labels.js';
import { brokenBy } from './site.js';
import type { ControlKind, DrawnControl, Leeway } from './types.js';

/** What a control is meant to be. */
interface Candidate {
  kind: ControlKind;
  label: string;
  bytes: string;
  context: Context;
  base: string;
  /** `either` leaves the verdict to the spec. */
  expect: 'pass' | 'fail' | 'either';
  clause?: string | null;
  leeway?: Leeway;
  /** The neighbour's bytes. */
  neighbour?: string;
  /** The part of the clause that it tests, if it turns out to break nothing else. */
  part?: string;
}

export function madeFrom(
  spec: Spec,
  base: Example,
  { artifact, context }: Example,
): Pick<Candidate, 'bytes' | 'context' | 'base'> {
  return { bytes: bytesOf(spec, artifact), context, base: bytesOf(spec, base.artifact) };
}

/**
 * The only way to a control. The spec is evaluated on the very bytes that a verifier will get, and must agree: a bad
 * control breaks the clause that it aims at, and a per-clause one breaks no other.
 */
export function prove(spec: Spec, candidate: Candidate): DrawnControl | undefined {
  const { kind, label, bytes, context, base, clause = null, neighbour, part } = candidate;
  const example = { artifact: artifactOf(spec, bytes), context };
  // An edit can cut a character in two, and half of one does not survive a file or a socket.
  if (/\p{Surrogate}/u.test(bytes)) return undefined;
  const breaks = brokenBy(spec, example);
  const expect = breaks.length === 0 ? 'pass' : 'fail';
  if (candidate.expect !== 'either' && candidate.expect !== expect) return undefined;
  if (expect === 'fail' && clause !== null && !breaks.includes(clause)) return undefined;
  if (kind === 'clause' && breaks.length !== 1) return undefined;

  const vouched = traitOf(label) === 'vouched';
  const synthesised = kind === 'probe' && expect === 'pass' ? 'synthesised' : undefined;
  const leeway =
    isAlwaysOpen(label) || (!vouched && isOpen(spec, example, breaks)) ? 'open' : (synthesised ?? candidate.leeway);
  const judged = leeway === 'synthesised' && neighbour !== undefined && { neighbour: digestText(neighbour) };
  const tests = part !== undefined && breaks.length === 1 && leeway !== 'open' && { parts: [part] };
  return { kind, expect, bytes, context, clause, breaks, label, ...(leeway && { leeway }), ...judged, ...tests, base };
}

/** Proves a candidate, and after it the neighbour that it is judged by, if it turns out to need one. */
export function proveWithNeighbour(spec: Spec, candidate: Candidate): DrawnControl[] {
  const control = prove(spec, candidate);
  const { neighbour: bytes, ...rest } = candidate;
  if (control?.neighbour === undefined || bytes === undefined) return control ? [control] : [];
  const label = traitOf(candidate.label) === 'on-bound' ? 'inside-bound' : 'unchanged';
  const neighbour = bytes === control.bytes ? undefined : prove(spec, { ...rest, bytes, label, expect: 'pass' });
  return neighbour ? [control, neighbour] : proveWithNeighbour(spec, rest);
}

/** Whether a verifier could reach the other verdict by reading differently what the spec leaves open. */
export function isOpen(spec: Spec, example: Example, breaks: readonly string[]): boolean {
  const { clauses } = spec.data;
  if (breaks.length === 0) return clauses.some((data) => otherVerdicts(spec, data, example).includes(false));
  return clauses.every((data) => !breaks.includes(data.id) || otherVerdicts(spec, data, example).includes(true));
}
