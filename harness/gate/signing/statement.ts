import { isObject, type Json, type JsonObject, tryParse } from '../../base/json.js';
import type { Envelope } from '../types.js';
import type { Checked } from './checked.js';
import { openEnvelope, signEnvelope } from './envelope.js';

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';
const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';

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

/** What an envelope says, on nobody's word. */
export function peekStatement(envelope: Envelope): Statement | undefined {
  return parseStatement(Buffer.from(envelope.payload, 'base64'));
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
