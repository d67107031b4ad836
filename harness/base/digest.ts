import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';
import { MustfailError, messageOf } from './error.js';

/** SHA-256 of the text's UTF-8 bytes, in hexadecimal. */
export function digestText(text: string): string {
  return hash('sha256', text);
}

/** The one spelling of a JSON value that RFC 8785 gives it. */
export function canonicalJson(value: unknown): string {
  let text: string | undefined;
  try {
    text = canonicalize(value);
  } catch (cause) {
    throw new MustfailError('input', `The value cannot be written as JSON: ${messageOf(cause)}.`, { cause });
  }
  if (text === undefined) throw new MustfailError('input', `Expected a JSON value, but got ${typeof value}.`);
  return text;
}

export function digestJson(value: unknown): string {
  return digestText(canonicalJson(value));
}
