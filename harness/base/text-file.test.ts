import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { scratch } from '../../test/cli.js';
import { readTextFile, streamTextFile, withEncoding } from './text-file.js';

const read = (content, options) => readTextFile(join(scratch({ 'a.txt': content }), 'a.txt'), options);
const text = 'café “5 €”\nend\n';

const russian = Buffer.from('cff0e8e2e5f2', 'hex');
afterEach(() => vi.restoreAllMocks());

describe('readTextFile', () => {
  it.each([
    ['UTF-8 with a mark', `\ufeff${text}`],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['UTF-16LE', Buffer.from(text, 'utf16le')],
    ['UTF-16BE with a mark', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['Windows-1252', Buffer.from('caf\xe9 \x935 \x80\x94\nend\n', 'latin1')],
  ])('reads %s', (_, content) => {
    expect(read(content)).toBe(text);
  });

  it('keeps the five bytes that Windows-1252 leaves undefined', () => {
    expect(read(Buffer.from('81208d208f2090209d', 'hex'))).toBe('\x81 \x8d \x8f \x90 \x9d');
  });

  it('says once which encoding it assumed, and how to name another', () => {
    const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    const file = join(scratch({ 'a.txt': russian }), 'a.txt');
    expect(readTextFile(file, { encoding: 'cp1251' })).toBe('Привет');
    expect(warn).not.toHaveBeenCalled();
    expect([readTextFile(file), readTextFile(file)]).toEqual(['Ïðèâåò', 'Ïðèâåò']);
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/a\.txt .* windows-1252 \("Ïðèâåò"\).*--encoding/)]]);
  });

  it.each([
    ['shift_jis', Buffer.from('90e291ce', 'hex'), '絶対'],
    ['iso-2022-jp', Buffer.from('1b2442406442501b2842', 'hex'), '絶対'],
    ['utf-16le', Buffer.from('絶対に安全です\n', 'utf16le'), '絶対に安全です\n'],
    ['windows-1251', 'Привет', 'Привет'],
    ['utf-16le', 'Привет', 'Привет'],
    ['windows-1251', Buffer.from('\ufeffПривет', 'utf16le'), 'Привет'],
  ])('with %s, reads that encoding and leaves Unicode as it is', (encoding, content, expected) => {
    expect(withEncoding(encoding, () => read(content))).toBe(expected);
  });

  it('refuses an unknown encoding, and a file that is not in the one named', () => {
    expect(() => read('a', { encoding: 'klingon' })).toThrow('Unknown encoding "klingon"');
    expect(() => read(russian, { encoding: 'utf-8' })).toThrow(/damaged UTF-8.*--encoding/);
  });

  it.each([1, 2, 3, 4, 5])('streams a character and a line ending that straddle a chunk (%i)', (shift) => {
    const padding = 'a'.repeat(65_536 - shift);
    const pieces = [...streamTextFile(join(scratch({ 'a.txt': `${padding}é\r\r\nb\r` }), 'a.txt'))];
    expect(pieces.join('') === `${padding}é\nb\n`).toBe(true);
    expect(pieces.filter(Boolean).length).toBeGreaterThan(1);
  });

  it('reads up to the limit and no further', () => {
    expect(read('1234', { maxBytes: 4 })).toBe('1234');
    expect(() => read('12345', { maxBytes: 4 })).toThrow(/a\.txt: it is larger than the limit of 4 bytes/);
  });

  it('names the cause when a file is not text', () => {
    expect(() => read('PK\x03\x04rest')).toThrow(/Office document/);
    expect(() => read(Buffer.from([1, 0, 0, 2]))).toThrow(/binary/);
    expect(() => read(Buffer.concat([Buffer.from('é'), Buffer.from([0xe9, 0x20])]))).toThrow(/damaged UTF-8/);
    expect(() => readTextFile(scratch())).toThrow(/it is a folder/);
    expect(() => readTextFile(join(scratch(), 'none'))).toThrow(/no such file/);
  });
});
