import { AsyncLocalStorage } from 'node:async_hooks';
import { isAscii, isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import { codeOf, MustfailError, messageOf } from './error.js';
import { printable } from './printable.js';

const MAX_TEXT_BYTES = 32 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;
const NAME_IT = 'Save it as UTF-8, or name its encoding, as in --encoding';

const reasons: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path',
  ENOTDIR: 'there is no such file. Check the path',
  EISDIR: 'it is a folder. Name a file in it',
  EACCES: 'permission is denied. Make it readable',
};

const BYTE_ORDER_MARKS = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };
const NOT_TEXT = {
  '504b0304': 'an Office document or a zip archive',
  d0cf11e0: 'an Office document',
  '25504446': 'a PDF',
  '1f8b08': 'compressed with gzip',
  '28b52ffd': 'compressed with zstd',
  fd377a58: 'compressed with xz',
};

const [ACCENTED, SYMBOL] = ['[À-ÖØ-öø-ÿ]', '[£¥¦§¨©¯±³¹¼½¾×÷€ƒ†‡ˆ‰˜]'];
/**
 * What text in another encoding looks like when it is read as Windows-1252, in which spreadsheets save Western European
 * text. Detectors misname most short tables, so such a file is refused and nothing is guessed.
 */
const NOT_WESTERN = new RegExp(
  [
    '[\x80-\x9fÐðÝýÞþŠšŽžŸ]|[ÂÃ][^\0-\x7f]',
    `${ACCENTED}{3}|(?<![a-zA-Z])${ACCENTED}{2}(?![a-zA-Z])`,
    `${ACCENTED}${SYMBOL}|${SYMBOL}${ACCENTED}|[a-zA-Z](?:${SYMBOL}|[¿º])[a-z]`,
  ].join('|'),
);

export interface TextOptions {
  /** The encoding of files that are not Unicode, such as `windows-1251` or `shift_jis`. */
  encoding?: string;
}

/** The command sets this from its flag. */
export const textDefaults: TextOptions = {};
const scopedEncoding = new AsyncLocalStorage<string>();

/** Every file that `work` reads, at any depth, is read with this encoding. */
export function withEncoding<T>(encoding: string | undefined, work: () => T): T {
  return encoding === undefined ? work() : scopedEncoding.run(encodingNamed(encoding), work);
}

/** The standard name of an encoding. */
export function encodingNamed(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch (cause) {
    const mend = 'Give a name that browsers know, such as windows-1251, shift_jis, gbk or utf-16le.';
    throw new MustfailError('usage', `Unknown encoding ${JSON.stringify(label)}. ${mend}`, { cause });
  }
}

/** A user's text file, as editors and spreadsheets save it. Every line ends in `\n`. */
export function readTextFile(file: string, options: TextOptions & { maxBytes?: number } = {}): string {
  return textReader(file, options)(bytesOf(file, options.maxBytes ?? MAX_TEXT_BYTES), true);
}

/** Turns the bytes of a file into that same text, a piece at a time. */
export function textReader(file: string, options: TextOptions = {}): (bytes: Uint8Array, isLast: boolean) => string {
  const label = options.encoding ?? scopedEncoding.getStore() ?? textDefaults.encoding;
  const given = label === undefined ? undefined : encodingNamed(label);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let [held, returns, isFirst] = [Buffer.alloc(0), '', true];

  function decode(bytes: Uint8Array, isLast: boolean): string {
    if (decoder) return decoded(decoder, bytes, isLast);
    const sample = Buffer.concat([held, bytes]);
    // ASCII is the same in every encoding, so the choice waits for the first other bytes, and for enough of them.
    if (isAscii(sample) && !hasControls(sample)) return sample.toString('latin1');
    held = sample;
    if (!isLast && sample.length < CHUNK_BYTES) return '';
    const whole = isLast
      ? sample
      : sample.subarray(
          0,
          sample.findLastIndex((byte) => byte >> 6 !== 0b10),
        );
    decoder = new TextDecoder(encodingOf(whole, given), { fatal: true });
    return decoded(decoder, sample, isLast).replace(/^\ufeff+/, '');
  }

  function decoded(by: NonNullable<typeof decoder>, bytes: Uint8Array, isLast: boolean): string {
    let text: string;
    try {
      // `stream` also avoids a shortcut in some releases of Node that reads Windows-1252 as Latin-1.
      text = by.decode(bytes, { stream: true }) + (isLast ? by.decode() : '');
    } catch {
      throw unreadable(file, `it is damaged ${by.encoding.toUpperCase()} or another encoding. ${NAME_IT} windows-1251`);
    }
    if (text.includes('\0'))
      throw unreadable(
        file,
        `it holds a NUL, so it is binary, UTF-32, or UTF-16 with no byte-order mark. ${NAME_IT} utf-16le`,
      );
    const odd = by.encoding === 'windows-1252' && given === undefined ? text.search(NOT_WESTERN) : -1;
    if (odd === -1) return text;
    const shown = printable(text.slice(Math.max(0, odd - 10), odd + 15));
    const doubt = `it is not UTF-8, and may not be Windows-1252, in which it reads "${shown}"`;
    throw unreadable(file, `${doubt}. ${NAME_IT} windows-1251 or --encoding windows-1252`);
  }

  return (bytes, isLast) => {
    const kind = isFirst && signatureOf(bytes, NOT_TEXT);
    if (kind) throw unreadable(file, `it is ${kind}. Save it as plain text or CSV, in UTF-8`);
    isFirst = false;
    const text = returns + decode(bytes, isLast);
    // A line ending may be split between two pieces.
    returns = isLast ? '' : (/\r\r?$/.exec(text.slice(-2))?.[0] ?? '');
    return text.slice(0, text.length - returns.length).replace(/\r\r\n|\r\n?/g, '\n');
  };
}

/** Unicode wins over the given encoding, because one command reads several files. */
function encodingOf(sample: Buffer, given: string | undefined): string {
  const passesForUtf8 = /^(utf-16|iso-2022)/.test(given ?? '') && hasControls(sample);
  return (
    signatureOf(sample, BYTE_ORDER_MARKS) ?? (isUtf8(sample) && !passesForUtf8 ? 'utf-8' : (given ?? 'windows-1252'))
  );
}

function signatureOf(bytes: Uint8Array, names: Record<string, string>): string | undefined {
  const start = Buffer.from(bytes.subarray(0, 4)).toString('hex');
  return Object.entries(names).find(([signature]) => start.startsWith(signature))?.[1];
}

/** UTF-16 and ISO-2022 may be all ASCII but for these. */
function hasControls(bytes: Buffer): boolean {
  return bytes.includes(0) || bytes.includes(0x1b);
}

/** A pipe has no size to ask for, so the bytes are counted as they come. */
function bytesOf(file: string, maxBytes: number): Buffer {
  const chunks: Buffer[] = [];
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    for (let size = 0; size <= maxBytes; ) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(descriptor, chunk);
      if (length === 0) return Buffer.concat(chunks);
      chunks.push(chunk.subarray(0, length));
      size += length;
    }
  } catch (cause) {
    throw failedRead(file, cause);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  const limit = `the limit of ${maxBytes.toLocaleString('en-US')} bytes`;
  throw unreadable(file, `it is larger than ${limit}. Use a smaller file`);
}

/** Words an error of the system's, or of a library that unpacks the file. */
export function failedRead(file: string, cause: unknown): MustfailError {
  if (cause instanceof MustfailError) return cause;
  const reason =
    reasons[codeOf(cause) ?? ''] ?? `${messageOf(cause).replace(/\.$/, '')}. It may be damaged or cut short`;
  return unreadable(file, reason, cause);
}

function unreadable(file: string, reason: string, cause?: unknown): MustfailError {
  return new MustfailError('input', `Cannot read ${file}: ${reason}.`, { cause });
}
