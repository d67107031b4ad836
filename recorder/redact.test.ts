import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRedactor, REDACTED, secretsOf } from './redact.js';
import { offeredKeys } from './upstream/headers.js';

const key = 'sk-sk-0123456789';

function redact(chunks) {
  const redactor = createRedactor(secretsOf([key]));
  return `${Buffer.concat([...chunks.map(redactor.push), redactor.flush()])}`;
}

test('wherever a body is split, its keys are replaced and nothing else changes', () => {
  const parts = fc.array(fc.constantFrom(key, 'sk-', 's', 'é📦', '\n'));
  const property = fc.property(parts, fc.integer({ min: 1, max: 20 }), (words, size) => {
    const text = `${words.join('')}.`;
    const bytes = Buffer.from(text);
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    expect(redact(chunks)).toBe(text.replaceAll(key, REDACTED));
  });
  fc.assert(property, { seed: 1 });
});

test('a body that is cut off within a key loses that part of it, but not a mere first letter', () => {
  expect(redact([Buffer.from(`is ${key.slice(0, -1)}`)])).toBe(`is ${REDACTED}`);
  expect(redact([Buffer.from('yes')])).toBe('yes');
});

test("a key is known in the escapes of other languages' JSON, and under any header for keys", () => {
  const { text } = createRedactor(secretsOf(offeredKeys({ 'x-goog-api-key': 'made+up/key=' })));
  const echoes = ['made+up\\/key=', 'made+up/key\\u003d', 'made\\u002Bup/key='];
  expect(echoes.map(text)).toEqual([REDACTED, REDACTED, REDACTED]);
});

test('a placeholder key is left alone', () => {
  expect(secretsOf(['ollama', undefined])).toEqual([]);
});
