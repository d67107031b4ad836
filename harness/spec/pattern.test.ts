import { expect, it } from 'vitest';
import { compilePattern, SlowPatternError } from './pattern.js';

it.each([
  ['^(a+)+$', `${'a'.repeat(60)}!`],
  ['a*a*a*a*b', 'a'.repeat(5000)],
])('stops /%s/, and the pattern still works afterwards', (source, text) => {
  const pattern = compilePattern(source);
  expect(() => pattern.test(text)).toThrow(SlowPatternError);
  expect([pattern.test('!'), pattern.test('aab') || pattern.test('aa')]).toEqual([false, true]);
});

it('keeps no state between calls', () => {
  const pattern = compilePattern('(ab)+', 'gi');
  expect([pattern.exec('xABab')[0], pattern.exec('xABab').index]).toEqual(['ABab', 1]);
});
