import type { Channel, Fault } from '../../recorder/types.js';
import type { Control } from '../controls/types.js';
import type { Spec } from '../spec/types.js';
import { callVerifier } from '../verifiers/call.js';
import type { Verifier } from '../verifiers/types.js';
import type { AuditCall } from './types.js';

export const DEFAULT_TIMEOUT_MS = 30_000;

/** A verifier that takes one call at a time, so that the model calls on its channel belong to that call. */
export interface Lane {
  verifier: Verifier;
  channel?: Pick<Channel, 'exchanges' | 'fatal'>;
  injection?: Injection;
}

/** The fault that a channel injects at present. */
export interface Injection {
  fault?: Fault;
}

export type Answer = Pick<AuditCall, 'result' | 'exchanges'>;

export async function callOnLane(
  { verifier, channel, injection = {} }: Lane,
  { bytes, context }: Control,
  { spec, timeoutMs, fault }: { spec: Spec; timeoutMs: number; fault?: Fault },
): Promise<Answer> {
  const before = channel?.exchanges.length;
  injection.fault = fault;
  const result = await callVerifier(verifier, spec, bytes, context, timeoutMs);
  injection.fault = undefined;
  if (channel?.fatal) throw channel.fatal;
  return { result, exchanges: channel ? channel.exchanges.slice(before) : null };
}
