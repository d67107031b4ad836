import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { readTextFile } from './text-file.js';

const read = (content, options) => readTextFile(join(scratch({ 'a.txt': content }), 'a.txt'), options);
const text = 'café “5 €”\nend\n';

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
