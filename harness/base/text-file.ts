import { closeSync, openSync, readSync } from 'node:fs';
import { codeOf, MustfailError, messageOf } from './error.js';

const MAX_TEXT_BYTES = 32 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

/** What Windows-1252 has at 0x80 to 0x9f. Node's own decoder reads these bytes as Latin-1 in some releases. */
const windows1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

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

/** A user's text file as editors and spreadsheets save it: UTF-8, UTF-16 or Windows-1252. Every line ends in `\n`. */
export function readTextFile(file: string, { maxBytes = MAX_TEXT_BYTES }: { maxBytes?: number } = {}): string {
  const bytes = readUpTo(file, maxBytes);
  const start = bytes.toString('hex', 0, 4);
  const binary = Object.entries(signatures).find(([signature]) => start.startsWith(signature))?.[1];
  if (binary) throw unreadable(file, `it is ${binary}. Save it as plain text or CSV, in UTF-8`);
  const text = decode(bytes, file);
  if (text.includes('\0')) throw unreadable(file, 'it is binary or UTF-32. Save it as text, in UTF-8');
  return text.replace(/^\ufeff+/, '').replace(/\r\r\n|\r\n?/g, '\n');
}

function unreadable(file: string, reason: string, cause?: unknown): MustfailError {
  return new MustfailError('input', `Cannot read ${file}: ${reason}.`, { cause });
}

/** Reads by chunks, because a pipe has no size to ask for. */
function readUpTo(file: string, maxBytes: number): Buffer {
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
    throw unreadable(file, reasons[codeOf(cause) ?? ''] ?? messageOf(cause), cause);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  throw unreadable(
    file,
    `it is larger than the limit of ${maxBytes.toLocaleString('en-US')} bytes. Use a smaller file`,
  );
}

function decode(bytes: Buffer, file: string): string {
  const encoding = utf16Of(bytes) ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    // Sound UTF-8 beside the fault means a damaged or mixed file, which a fallback would garble in silence.
    const lenient = bytes.toString('utf8');
    if (encoding !== 'utf-8' || /[^\p{ASCII}\ufffd]/u.test(lenient)) {
      throw unreadable(file, `it is damaged ${encoding.toUpperCase()} or another encoding. Save it as UTF-8`, cause);
    }
    return bytes.toString('latin1').replace(/[\x80-\x9f]/g, (char) => windows1252.charAt(char.charCodeAt(0) - 0x80));
  }
}

/** With no byte-order mark, UTF-16 shows by the zero bytes of its ASCII characters. */
function utf16Of(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  const mark = bytes.toString('hex', 0, 2);
  if (mark === 'fffe' || mark === 'feff') return mark === 'fffe' ? 'utf-16le' : 'utf-16be';
  const sample = bytes.subarray(0, 1024);
  const zerosAt = (parity: number): number => sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.abs(odd - even) <= sample.length / 8) return undefined;
  return odd > even ? 'utf-16le' : 'utf-16be';
}
