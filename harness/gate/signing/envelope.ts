// An in-toto statement inside a DSSE envelope: the one way in which anything here is signed.
import { sign, verify } from 'node:crypto';
import { messageOf } from '../../base/error.js';
import { isObject, type Json, type JsonObject, tryParse } from '../../base/json.js';
import { checkStored } from '../../base/stored.js';
import type { Envelope } from '../types.js';
import { keyIdOf, readPrivateKey, readPublicKey } from './keys.js';

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';
const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';

/** What a check found, or why it failed. */
export type Checked<Found> = ({ ok: true } & Found) | { ok: false; reason: string };

/** An in-toto Statement v1, without its `_type`. */
export interface Statement<Predicate = JsonObject> {
  subject: { name: string; digest: { sha256: string } }[];
  predicateType: string;
  predicate: Predicate;
}

export function signStatement({ subject, predicateType, predicate }: Statement<object>, privateKey: string): Envelope {
  const body = JSON.stringify({ _type: STATEMENT_TYPE, subject, predicateType, predicate });
  return signEnvelope(PAYLOAD_TYPE, Buffer.from(body), privateKey);
}

/** The statement, read from the bytes that the key signed. Its `predicateType` is the caller's to check. */
export function openStatement(envelope: unknown, publicKey: string): Checked<{ statement: Statement }> {
  const opened = openEnvelope(envelope, publicKey);
  if (!opened.ok) return opened;
  const statement = opened.payloadType === PAYLOAD_TYPE ? parseStatement(opened.body) : undefined;
  return statement ? { ok: true, statement } : { ok: false, reason: 'What was signed is not an in-toto statement.' };
}

/** What an envelope says, without checking its signature. */
export function peekStatement(envelope: Envelope): Statement | undefined {
  return parseStatement(Buffer.from(envelope.payload, 'base64'));
}

/** @internal */
export function signEnvelope(payloadType: string, body: Buffer, privateKey: string): Envelope {
  const key = readPrivateKey(privateKey);
  const sig = sign(null, signedBytes(payloadType, body), key).toString('base64');
  return { payloadType, payload: body.toString('base64'), signatures: [{ keyid: keyIdOf(key), sig }] };
}

/** The bytes that the key signed. `keyid` is only a hint, so every signature is tried. */
function openEnvelope(given: unknown, publicKey: string): Checked<{ payloadType: string; body: Buffer }> {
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

/** Reads base64 or base64url strictly. Node skips stray characters, so the bytes must encode back to the same text. */
function decode(text: string): Buffer | undefined {
  const bytes = Buffer.from(text, 'base64');
  const standard = text.replaceAll('-', '+').replaceAll('_', '/');
  return standard.padEnd(Math.ceil(standard.length / 4) * 4, '=') === bytes.toString('base64') ? bytes : undefined;
}

function parseStatement(body: Buffer): Statement | undefined {
  const value = tryParse(body.toString());
  if (!isObject(value) || value._type !== STATEMENT_TYPE) return undefined;
  const { subject, predicateType, predicate } = value;
  if (!Array.isArray(subject) || !subject.every(isSubject)) return undefined;
  return typeof predicateType === 'string' && isObject(predicate) ? { subject, predicateType, predicate } : undefined;
}

function isSubject(value: Json): value is Statement['subject'][number] {
  return (
    isObject(value) &&
    typeof value.name === 'string' &&
    isObject(value.digest) &&
    typeof value.digest.sha256 === 'string'
  );
}
