import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { readTextFile, textReader, withEncoding } from './text-file.js';

const read = (content, options) => readTextFile(join(scratch({ 'a.txt': content }), 'a.txt'), options);
const text = 'café “5 €”\nend\n';

const russian = Buffer.from('cff0e8e2e5f2', 'hex');

describe('readTextFile', () => {
  it.each([
    ['UTF-8 with a mark', `\ufeff${text}`],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['UTF-16LE with a mark', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['UTF-16BE with a mark', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['Windows-1252', Buffer.from('caf\xe9 \x935 \x80\x94\nend\n', 'latin1')],
  ])('reads %s', (_, content) => {
    expect(read(content)).toBe(text);
  });

  it.each([
    'café',
    'Größe;Maß',
    'AÇÃO, São João',
    'élève à côté, créée',
    '£5, 20°C, ½, 3 m², nº 4, 3×4',
    '¿Qué? ¡Olé!',
    'blåbær på Ærø',
  ])('reads %s as a spreadsheet saves it', (western) => {
    expect(read(Buffer.from(western, 'latin1'))).toBe(western);
  });

  it.each([
    ['windows-1251', 'cff0e8e2e5f2', 'Привет'],
    ['windows-1251', 'e4e0', 'да'],
    ['windows-1250', 'a3f3649f', 'Łódź'],
    ['windows-1254', '61f061e7', 'ağaç'],
    ['gbk', 'b1b1bea9c9cfbaa3', '北京上海'],
    ['shift_jis', '938c8b9e', '東京'],
    ['macintosh', '6361668e', 'café'],
    ['utf-16le', '61006200', 'ab'],
  ])('stops at %s (%s) until --encoding names it', (encoding, hex, expected) => {
    expect(() => read(Buffer.from(hex, 'hex'))).toThrow(/a\.txt.*--encoding/);
    expect(read(Buffer.from(hex, 'hex'), { encoding })).toBe(expected);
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

  it.each(['utf8', 'latin1'])('gives the same text from %s wherever the bytes are cut', (encoding) => {
    const lines = 'Größe\r\r\nb\r'.repeat(9000);
    const bytes = Buffer.from(`plain\r\n${lines}`, encoding);
    for (const size of [6, 997, 65_537, 65_538, 65_539]) {
      const [decode, pieces] = [textReader('a.txt'), []];
      for (let at = 0; at < bytes.length; at += size) pieces.push(decode(bytes.subarray(at, at + size), false));
      expect(pieces.join('') + decode(Buffer.alloc(0), true) === `plain\n${'Größe\nb\n'.repeat(9000)}`).toBe(true);
    }
  });

  it('reads up to the limit and no further', () => {
    expect(read('1234', { maxBytes: 4 })).toBe('1234');
    expect(() => read('12345', { maxBytes: 4 })).toThrow(/a\.txt: it is larger than the limit of 4 bytes/);
  });

  it('names the cause when a file is not text', () => {
    expect(() => read('PK\x03\x04rest')).toThrow(/Office document/);
    expect(() => read(Buffer.from([1, 0, 0, 2]))).toThrow(/binary/);
    expect(() => read(Buffer.concat([Buffer.from('é'), Buffer.from([0xe9, 0x20])]))).toThrow(/not UTF-8.*--encoding/);
    expect(() => readTextFile(scratch())).toThrow(/it is a folder/);
    expect(() => readTextFile(join(scratch(), 'none'))).toThrow(/no such file/);
  });
});
