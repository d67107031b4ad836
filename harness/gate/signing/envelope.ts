import { sign, verify } from 'node:crypto';
import { messageOf } from '../../base/error.js';
import { checkStored } from '../../base/stored.js';
import type { Envelope } from '../types.js';
import type { Checked } from './checked.js';
import { keyIdOf, readPrivateKey, readPublicKey } from './keys.js';

export function signEnvelope(payloadType: string, body: Buffer, privateKey: string): Envelope {
  const key = readPrivateKey(privateKey);
  const sig = sign(null, signedBytes(payloadType, body), key).toString('base64');
  return { payloadType, payload: body.toString('base64'), signatures: [{ keyid: keyIdOf(key), sig }] };
}

/** The bytes that the key signed. `keyid` is only a hint, so every signature is tried. */
export function openEnvelope(given: unknown, publicKey: string): Checked<{ payloadType: string; body: Buffer }> {
  const key = readPublicKey(publicKey).object;
  let envelope: Envelope;
  try {
    envelope = checkStored<Envelope>('envelope', given, 'What should be signed');
  } catch (error) {
    return { ok: false, reason: messageOf(error) };
  }
  const body = decode(envelope.payload);
  if (!body) return { ok: false, reason: 'The payload is not base64.' };
  const signed = signedBytes(envelope.payloadType, body);
  const holds = envelope.signatures.some(({ sig }) => verify(null, signed, key, decode(sig) ?? Buffer.alloc(0)));
  if (holds) return { ok: true, payloadType: envelope.payloadType, body };
  return { ok: false, reason: 'The signature does not hold: another key made it, or the signed bytes have changed.' };
}

/** DSSE's pre-authentication encoding. */
function signedBytes(payloadType: string, body: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`DSSEv1 ${Buffer.byteLength(payloadType)} ${payloadType} ${body.length} `), body]);
}

/** Either alphabet. Node skips stray characters and spare bits, so only what encodes back to the same text counts. */
function decode(text: string): Buffer | undefined {
  const bytes = Buffer.from(text, 'base64');
  const standard = text.replaceAll('-', '+').replaceAll('_', '/');
  return standard.padEnd(Math.ceil(standard.length / 4) * 4, '=') === bytes.toString('base64') ? bytes : undefined;
}
