import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { readPassages } from './evidence.js';

const read = (name, content) => readPassages(join(scratch({ [name]: content }), name));

describe('readPassages', () => {
  it.each([
    ['a.txt', 'It rained\nall day.\n\n\nThe café shut.\n'],
    ['a.txt', '\ufeffIt rained all day.\r\n \t\r\nThe café shut.'],
    ['a.txt', Buffer.from('It rained all day.\n\nThe café shut.', 'latin1')],
    ['a.txt', '[1] It rained all day.\n[2] The café shut.'],
    ['a.txt', '1. It rained\nall day.\n2. The café shut.'],
    ['a.jsonl', '{"text": "It rained all day."}\r\n"The café shut."\n'],
    ['a.txt', '["It rained all day.", "The café shut."]'],
    ['a.json', '{"evidence": [{"id": 1, "text": "It rained all day."}, {"text": "The café shut."}]}'],
  ])('reads form %#', (name, content) => {
    expect(read(name, content)).toEqual(['It rained all day.', 'The café shut.']);
  });

  it.each([
    ['a.txt', ' \n\n', /a\.txt: There is no passage/],
    ['a.txt', '[1] One.\n\n[3] Three.', /a\.txt: Passage 2 is numbered 3/],
    ['a.txt', '1) One.\n3) Three.', /Passage 2 is numbered 3/],
    ['a.json', '[{"id": 0, "text": "One."}]', /Passage 1 is numbered 0/],
    ['a.json', '["One.", ""]', /Passage 2 has no text/],
    ['a.json', '{"notes": []}', /Give a list of passages/],
    ['a.json', '[\n"One.",\n]', /a\.json:3: This is not valid JSON/],
  ])('names the fault in %s holding %j', (name, content, message) => {
    expect(() => read(name, content)).toThrow(message);
  });
});
