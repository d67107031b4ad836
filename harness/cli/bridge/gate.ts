import { MustfailError } from '../../base/error.js';
import { isObject, type Json } from '../../base/json.js';
import { checkUsage } from '../../base/usage.js';
import { createGate } from '../../gate/gate.js';
import type { GateOptions, Outcome, Receipt } from '../../gate/types.js';
import { loadSpec } from '../../spec/load.js';
import type { Spec } from '../../spec/types.js';
import { type OpenVerifier, verifierNamed } from '../../verifiers/kinds.js';
import { passingAt } from '../../verifiers/result.js';
import type { VerdictMode } from '../../verifiers/types.js';
import { type ClientOptions, inPythonWords, optionsOf } from './options.js';

export type ClientGate = ReturnType<typeof createGate<unknown, unknown>>;

export interface Opening extends ClientOptions {
  /** What Python knows of the engine that this one replaces: the digest of its spec, and whether its gate was closed. */
  earlier: { spec: string | null; closed: boolean };
}

export interface Subject {
  artifact: Json;
  context: Json;
  receipt?: Receipt | null;
}

type Given = Omit<GateOptions<unknown, unknown>, 'spec' | 'verifier'> & {
  spec?: Spec | string;
  verifier?: OpenVerifier | string;
  verdict?: VerdictMode;
  passAt?: number;
};

export async function openGate(opening: Opening): Promise<{ gate: ClientGate; spec: Spec }> {
  const { spec: named, verifier: given, verdict, passAt, ...options }: Given = await optionsOf(opening);
  checkUsage(typeof named === 'string' || isObject(named), 'Give the spec as a path or a dictionary.');
  const spec = typeof named === 'string' ? await loadSpec(named) : (named as Spec);
  const { earlier } = opening;
  if (earlier.spec !== null && earlier.spec !== spec.digest) {
    throw new MustfailError(
      'input',
      `The spec "${spec.check.id}" has changed since this gate was made. Create another gate.`,
    );
  }
  const verifier = typeof given === 'string' ? await openFile(given, spec, verdict) : given;
  const gate = inPythonWords(() => createGate({ ...options, spec, verifier: verifier && passingAt(verifier, passAt) }));
  // A new gate would deliver on earlier receipts, which the closed one refused.
  if (earlier.closed && (options.controlsEvery || options.tolerate)) await gate.ready();
  return { gate, spec };
}

async function openFile(target: string, spec: Spec, verdict?: VerdictMode): Promise<OpenVerifier | undefined> {
  const open = await verifierNamed({ verifier: target })?.kind.load(target, {
    verdict,
    contextNames: spec.check.inputs,
  });
  const verifier = open?.();
  await verifier?.ready?.();
  return verifier;
}

/** Python sends only once it has the whole decision, so an engine that dies on the way has delivered nothing. */
export async function decide(
  gate: ClientGate,
  { artifact, context, receipt }: Subject,
): Promise<{ outcome: Outcome; bytes?: string }> {
  let bytes: string | undefined;
  const outcome = await gate.deliver(artifact, context, receipt, (hashed) => {
    bytes = hashed;
  });
  return { outcome, bytes };
}
