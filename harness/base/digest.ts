import { hash, randomUUID } from 'node:crypto';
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
    text = canonicalText(value);
  } catch (cause) {
    throw new MustfailError('input', `The value cannot be written as JSON: ${messageOf(cause)}.`, { cause });
  }
  if (text === undefined) throw new MustfailError('input', `Expected a JSON value, but got ${typeof value}.`);
  return text;
}

/** RFC 8785 has no long integers, so they are written as their digits. */
function canonicalText(value: unknown): string | undefined {
  try {
    return canonicalize(value);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    // The mark is random, so that no text of a user's can pose as a number.
    const mark = randomUUID();
    const marked = JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? mark + part : part));
    return canonicalize(JSON.parse(marked))?.replace(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1');
  }
}

export function digestJson(value: unknown): string {
  return digestText(canonicalJson(value));
}
