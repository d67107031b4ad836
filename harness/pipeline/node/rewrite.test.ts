import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import type { Hook } from '../protocol.js';
import { rewrite } from './rewrite.js';

function hooked(source: string, name: string, reads: Hook['reads'] = [['text']]) {
  const hook: Hook = { role: 'sink', language: 'node', file: 'a.js', name, reads, blocked: true };
  return rewrite(source, [hook], (_, problem) => {
    throw new Error(problem.problem);
  });
}

test.each([
  ['f', 'function f(text) { return text + 1; } var out; ((tools) => { out = tools.f("b"); })({ f: () => f("a") });'],
  ['f', 'var out = f("a"); function f(text) { var text; return text + arguments.length; }'],
  [
    'f',
    'const f = (n = 1, { mail: { text } = {}, // to\n ...rest }) => ({ text, n }).text + n; var out = f(undefined, { mail: { text: "a" } });',
  ],
  [
    'B.f',
    'class A { f() { return 1; } } class B extends A { f(text) { return text + super.f(); } } var out = new B().f("a");',
  ],
  ['B.f', 'class B { n = 1; #f = (text) => text + this.n; g() { return this.#f("a"); } } var out = new B().g();'],
  ['f', 'const tools = { n: 1, f(text, ...more) { return text + more.length; } }; var out = tools.f("a", 2);'],
  [
    'f',
    'const tool = (t) => t; const f = tool({ name: "f", execute: ({ text }) => text + 1 }); var out = f.execute({ text: "a" });',
  ],
  ['f', 'const exports = {}; function f(text) { return text + 1; } exports.f = f; var out = exports.f("a");'],
])('%s in %s shows the hook its artifact, works as before and keeps its lines', (name, source) => {
  const seen: unknown[] = [];
  const __mustfail = (_, { paths }, values, body) => {
    seen.push(paths[0].reduce((value, step) => value[step], values));
    return body(...values);
  };
  const rewritten = hooked(source, name);
  expect([runInNewContext(`${rewritten}; out`, { __mustfail, __mustfailGuard() {} }), seen]).toEqual(['a1', ['a']]);
  expect(rewritten.split('\n')).toHaveLength(source.split('\n').length);
});

test.each([
  ['const f = client.send;', 'alias'],
  ['const f = retry(rawSend, { run() {} });', 'alias'],
  ['let f = (text) => {}; if (live) f = smtp.send;', 'alias'],
  ['let f = (text) => {}; if (live) f = smtp.f;', 'alias'],
  ['const { f } = require("./mail");', 'alias'],
  ['class A { f(text) {} } class B { f(text) {} }', 'name'],
  ['function* f(text) {}', 'generator'],
])('%s cannot be hooked safely', (source, problem) => {
  expect(() => hooked(source, 'f')).toThrow(problem);
});
