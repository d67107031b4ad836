import fc from 'fast-check';
import { expect, it } from 'vitest';
import { countGraphemes } from './length.js';

it('counts graphemes as the segmenter does on the whole text, wherever its windows fall', () => {
  const pieces = [
    'a',
    ' ',
    '🙏🏽',
    '👨‍👩‍👧',
    '🇯🇵',
    '🇩',
    'e\u0301',
    '\r\n',
    '\u1112\u1161\u11ab',
    'क्षि',
    '\u0301'.repeat(150),
  ];
  const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 150, size: 'max' }), (chosen) => {
    const text = chosen.join('');
    expect(countGraphemes(text, Infinity)).toBe([...new Intl.Segmenter('en').segment(text)].length);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
