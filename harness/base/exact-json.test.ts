import fc from 'fast-check';
import { expect, it } from 'vitest';
import { canonicalJson } from './digest.js';
import { jsonText, parseExact } from './exact-json.js';
import { repeatedKey } from './parse-json.js';

it.each([
  ['9007199254740992', 9007199254740992],
  ['9007199254740993', 9007199254740993n],
  ['9007199254740993.0', 9007199254740993n],
  ['[-1234567890123456789]', [-1234567890123456789n]],
  ['[0.12345678901234567890, 12345678901234567890e-1]', [0.12345678901234568, 1234567890123456800]],
  [
    '{"a\\"": " 1234567890123456789", "b":\n1234567890123456789}',
    { 'a"': ' 1234567890123456789', b: 1234567890123456789n },
  ],
])('reads %s', (text, value) => {
  expect(parseExact(text)).toEqual(value);
});

it('writes back the digits of any integer, beside any JSON', () => {
  const property = fc.property(fc.bigInt(-(10n ** 40n), 10n ** 40n), fc.jsonValue(), (integer, value) => {
    const text = `[${integer},${JSON.stringify(value)}]`;
    expect(jsonText(parseExact(text))).toBe(text);
    expect(canonicalJson(parseExact(text))).toBe(`[${integer},${canonicalJson(value)}]`);
    expect(repeatedKey(JSON.stringify(value, null, 1))).toBeUndefined();
  });
  fc.assert(property, { seed: 1 });
});

it.each([
  ['{"id":8,"id":7}', '/id'],
  ['{"id":8, "\\u0069d" : 7}', '/id'],
  ['[0,{"a":[[],{"x":{},"y":1,"x":{}}]}]', '/1/a/1/x'],
  ['{"":1,"":2}', '/'],
  ['{"id":7,"id":7}', undefined],
  ['{"a":{"id":1},"b":{"id":2},"id":"id","c":["id","id"]}', undefined],
])('finds in %s a key with two values at %s', (text, pointer) => {
  expect(repeatedKey(text)?.pointer).toBe(pointer);
});
