import { expect, test } from 'vitest';
import { Field } from '../../spec/definition/field.js';
import { routeOf } from './http.js';
import { matches, patternOf, readCallPattern } from './patterns.js';

const pattern = (text) => readCallPattern(new Field(text, { folder: '.', placeOf: () => 'here' }));
function request(line) {
  const [method, address] = line.split(' ');
  const url = new URL(address);
  return { protocol: 'http', to: routeOf(url).to, method, url, parts: {} };
}

test.each([
  ['POST */mail', 'POST https://a.test/v3/mail?key=1', true],
  ['POST */mail', 'GET https://a.test/mail', false],
  ['POST */mail', 'POST https://a.test/email', false],
  ['POST */mail', 'POST https://a.test/send?next=/mail', false],
  ['/mail', 'PUT http://a.test/mail/', true],
  ['https://a.test/*', 'GET http://a.test/x', false],
  ['https://*.a.test', 'GET https://b.test/x.a.test', false],
  ['a.test/mail', 'POST https://a.test/v3/mail', false],
  ['localhost:8200', 'GET http://127.0.0.1:8200/x', true],
  ['localhost:8200', 'GET http://127.0.0.1:8201/x', false],
  ['GET */find?q=*', 'GET http://a.test/find?q=1', true],
])('%s and %s: %s', (text, line, expected) => {
  expect(matches(pattern(text), request(line))).toBe(expected);
});

test('only an address matches a connection that cannot be read', () => {
  const connection = { protocol: 'other', to: { host: 'db.test', port: 5432 } };
  const texts = ['db.test:5432', 'db.test', '*:5432', 'https://db.test:5432', 'POST */mail'];
  expect(texts.map((text) => matches(pattern(text), connection))).toEqual([true, true, true, false, false]);
});

test('the name of a call has no secret in it, and matches the call', () => {
  const call = request('POST https://hooks.test/bot123456:AAHdqTcvCH1vGWJxfSe/chat.postMessage?token=secret');
  expect(patternOf(call)).toBe('POST https://hooks.test/*/chat.postMessage');
  expect(matches(pattern(patternOf(call)), call)).toBe(true);
});
