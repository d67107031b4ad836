import { AsyncLocalStorage } from 'node:async_hooks';
import { isAscii } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import { codeOf, MustfailError, messageOf } from './error.js';
import { isFile } from './is-file.js';

const MAX_TEXT_BYTES = 32 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;
const NAME_IT = 'name its encoding with --encoding, as in --encoding windows-1251';

const reasons: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path',
  ENOTDIR: 'there is no such file. Check the path',
  EISDIR: 'it is a folder. Name a file in it',
  EACCES: 'permission is denied. Make it readable',
};

const signatures: Record<string, string> = {
  '504b0304': 'an Office document or a zip archive',
  d0cf11e0: 'an Office document',
  '25504446': 'a PDF',
  '1f8b08': 'compressed with gzip',
};

export interface TextOptions {
  /** The encoding of files that are not Unicode, such as `windows-1251` or `shift_jis`. */
  encoding?: string;
}

/** The command sets these from its flag and its output. */
export const textDefaults: TextOptions & { warn(line: string): void } = { warn: (line) => process.emitWarning(line) };
const scopedEncoding = new AsyncLocalStorage<string>();
const warned = new Set<string>();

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
  const chunks = [...chunksOf(file, options.maxBytes ?? MAX_TEXT_BYTES)];
  return [...textOf(file, () => chunks, options)].join('');
}

/** The same text in pieces, for a file of any size. A pipe cannot be read twice, so it alone is held whole. */
export function* streamTextFile(file: string, options: TextOptions = {}): Generator<string> {
  const held = isFile(file) ? undefined : [...chunksOf(file)];
  yield* textOf(file, () => held ?? chunksOf(file), options);
}

function* textOf(file: string, chunks: () => Iterable<Buffer>, options: TextOptions): Generator<string> {
  const given = options.encoding ?? scopedEncoding.getStore() ?? textDefaults.encoding;
  const encoding = encodingOf(file, chunks, given === undefined ? undefined : encodingNamed(given));
  let [atStart, returns] = [true, ''];
  try {
    for (const piece of decoded(chunks(), encoding)) {
      if (piece.includes('\0')) throw unreadable(file, 'it is binary or UTF-32. Save it as text, in UTF-8');
      const text: string = returns + (atStart ? piece.replace(/^\ufeff+/, '') : piece);
      atStart &&= text === '';
      // A line ending may be split between two pieces.
      returns = text.slice(-2).replace(/^.*?(\r*)$/s, '$1');
      yield withLineFeeds(text.slice(0, text.length - returns.length));
    }
  } catch (cause) {
    if (cause instanceof MustfailError) throw cause;
    throw damaged(file, encoding);
  }
  yield withLineFeeds(returns);
}

function withLineFeeds(text: string): string {
  return text.replace(/\r\r\n|\r\n?/g, '\n');
}

/**
 * Unicode wins over the given encoding, because one command reads several files. Nothing is guessed among the others:
 * detectors misname short Windows-1252 files, whose text must not change from one release to the next.
 */
function encodingOf(file: string, chunks: () => Iterable<Buffer>, given: string | undefined): string {
  const [start = Buffer.alloc(0)] = chunks();
  const hex = start.toString('hex', 0, 4);
  const binary = Object.entries(signatures).find(([signature]) => hex.startsWith(signature))?.[1];
  if (binary) throw unreadable(file, `it is ${binary}. Save it as plain text or CSV, in UTF-8`);
  if (/^(fffe|feff)/.test(hex)) return hex.startsWith('fffe') ? 'utf-16le' : 'utf-16be';
  if (hex.startsWith('efbbbf') && given) return 'utf-8';
  // These two can also be valid as UTF-8.
  if (given?.startsWith('utf-16') ? start.includes(0) : given === 'iso-2022-jp' && isAscii(start)) return String(given);
  const unmarked = unmarkedUtf16(start.subarray(0, 1024));
  if (unmarked) return unmarked;
  try {
    for (const _ of decoded(chunks(), 'utf-8'));
    return 'utf-8';
  } catch (error) {
    if (error instanceof MustfailError) throw error;
  }
  if (given) return given;
  // Sound UTF-8 beside the fault means a damaged or mixed file, which Windows-1252 would garble.
  if (firstMatch(decoded(chunks(), 'utf-8', false), /[^\p{ASCII}\ufffd]/u)) throw damaged(file, 'utf-8');
  if (!warned.has(file) && !start.includes(0)) {
    const word = firstMatch(decoded(chunks(), 'windows-1252'), /\w{0,12}\P{ASCII}[\w\P{ASCII}]{0,12}/u);
    warned.add(file);
    textDefaults.warn(
      `${file} is not Unicode, so it was read as windows-1252 ("${word}"). If that is wrong, ${NAME_IT}.`,
    );
  }
  return 'windows-1252';
}

/** With no byte-order mark, UTF-16 shows by the zero bytes of its ASCII characters. */
function unmarkedUtf16(sample: Buffer): string | undefined {
  const lead = sample.reduce((sum, byte, index) => (byte === 0 ? sum + (index % 2 ? 1 : -1) : sum), 0);
  if (Math.abs(lead) <= sample.length / 8) return undefined;
  return lead > 0 ? 'utf-16le' : 'utf-16be';
}

/** `stream` also avoids a shortcut in some releases of Node that reads Windows-1252 as Latin-1. */
function* decoded(chunks: Iterable<Buffer>, encoding: string, fatal = true): Generator<string> {
  const decoder = new TextDecoder(encoding, { fatal });
  for (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

function firstMatch(pieces: Iterable<string>, pattern: RegExp): string | undefined {
  for (const piece of pieces) if (pattern.test(piece)) return pattern.exec(piece)?.[0];
  return undefined;
}

/** Each chunk but the last is full, however a pipe hands its bytes over. */
function* chunksOf(file: string, maxBytes = Infinity): Generator<Buffer> {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    for (let size = 0; size <= maxBytes; ) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      let length = 0;
      for (let read = 1; read > 0 && length < CHUNK_BYTES; length += read) {
        read = readSync(descriptor, chunk, { offset: length });
      }
      if (length === 0) return;
      size += length;
      yield chunk.subarray(0, length);
    }
  } catch (cause) {
    throw unreadable(file, reasons[codeOf(cause) ?? ''] ?? messageOf(cause), cause);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  throw unreadable(
    file,
    `it is larger than the limit of ${maxBytes.toLocaleString('en-US')} bytes. Use a smaller file`,
  );
}

function damaged(file: string, encoding: string): MustfailError {
  return unreadable(
    file,
    `it is damaged ${encoding.toUpperCase()} or another encoding. Save it as UTF-8, or ${NAME_IT}`,
  );
}

function unreadable(file: string, reason: string, cause?: unknown): MustfailError {
  return new MustfailError('input', `Cannot read ${file}: ${reason}.`, { cause });
}
