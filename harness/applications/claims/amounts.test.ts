import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { wholeAmount } from './amounts.js';
import { ambiguousFigure, statesValue } from './sentence.js';

const claim = (text, unit = 'usd') => ({
  sentence: `In Q3 2025 3M had ${text}.`,
  entity: '3M',
  period: 'Q3 2025',
  unit,
});

describe('a number in a sentence', () => {
  it.each([
    ['$1.25M', 1_250_000],
    ['1,250,000', 1_250_000],
    ['$1.255 million', 1_255_000],
    ['US$1.1bn', 1_100_000_000],
    ['USD 12k', 12_000],
    ['1\u202f250\u202f000', 1_250_000],
    ['12,50,000', 1_250_000],
    ['$1,250', 1250],
    ['0.125', 0.125],
    ['-$1,200.50', -1200.5],
    ['$−5', -5],
    ['minus 4', -4],
    ['net income of ($48,000)', -48_000],
    ['$(48,000)', -48_000],
    ['from 10-15', 15],
    ['a rise from $900,000 to $1.2M', 900_000],
    ['$2 to $3 million', 3_000_000],
    ['a $40 grand total', 40],
    ['$40 from each of millions of users', 40],
  ])('reads %s as %d, and as nothing near it', (text, value) => {
    expect(statesValue(claim(text), value)).toBe(true);
    for (const wrong of [-value, value * 1000, value / 1000, value / 1e6, value + 1]) {
      expect(statesValue(claim(text), wrong)).toBe(false);
    }
  });

  it.each([
    ['1.250', [1.25, 1250]],
    ['1,25', [1.25, 125, 1, 25]],
    ['1.250.000', [1.25, 1_250_000]],
    ['5m', [5, 5_000_000]],
    ['($48,000)', [48_000, -48_000]],
  ])('does not guess %s', (text, guesses) => {
    expect(guesses.filter((guess) => statesValue(claim(text), guess))).toEqual([]);
    expect(ambiguousFigure(claim(text))).toBe(text);
  });

  it.each([
    '$100 millions',
    '$100 grand',
    '$100-200 million',
    'between $100 and $200 million',
    '$100 and a half million',
    '$100 (in millions)',
    ', in USD thousands, 100',
  ])('does not take the 100 of %s without its scale', (text) => {
    expect(statesValue(claim(text), 100)).toBe(false);
    expect(ambiguousFigure(claim(text))).toMatch(/^\$?100$/);
  });

  it('takes neither the period nor the entity for a figure', () => {
    expect([2025, 3, 3_000_000].filter((value) => statesValue(claim('a good quarter'), value))).toEqual([]);
  });

  it.each([
    ['89.7%', 'percent', true],
    ['89.7 per cent', '%', true],
    ['89.7%', 'usd', false],
    ['89.7%', 'people', false],
    ['€89.7', 'usd', false],
    ['$89.7', 'cad', true],
    ['€89.7', 'cad', false],
    ['€89.7', 'euros', true],
    ['C$89.7', 'usd', false],
    ['C$89.7', 'cad', true],
    ['R$ 89.7', 'usd', false],
    ['$89.7 CAD', 'usd', false],
    ['$89.7 EUR', 'usd', false],
    ['$89.7 (USD)', 'usd', true],
    ['$89.7 (CAD)', 'usd', false],
    ['$89.7 (CAD 120)', 'usd', true],
    ['$89.7 (CAD$120)', 'usd', true],
    ['$70 (CAD 89.7)', 'usd', false],
    ['USD$89.7', 'usd', true],
    ['CAD$89.7', 'usd', false],
    ['89.7% in dollar terms', 'percent', true],
    ['89.7% in dollar terms', 'usd', false],
    ['CHF 89.7', 'usd', false],
    ['CHF 89.7', 'chf', true],
    ['89.7 SEK', 'nok', false],
    ['an ARR 89.7', 'usd', true],
    ['89.7 Euros', 'usd', false],
    ['89.7 euros', 'eur', true],
    ['89.7 U.S. dollars', 'usd', true],
    ['$89.7 in Canadian dollars', 'usd', false],
    ['89.7 yen', 'usd', false],
    ['89.7 cents', 'usd', false],
    ['89.7 pounds', 'lb', true],
    ['89.7 bps', 'percent', false],
    ['89.7x', 'percent', false],
    ['89.7pct', 'percent', true],
    ['89.7kg', 'kilograms', true],
  ])('holds the mark of %s against the unit %s', (text, unit, stated) => {
    expect(statesValue(claim(text, unit), 89.7)).toBe(stated);
  });
});

describe('a number that stands alone', () => {
  it('reads back what a locale writes, under its convention', () => {
    const locales = { 'en-US': 'point', 'en-IN': 'point', 'de-CH': 'point', 'de-DE': 'comma', 'fr-FR': 'comma' };
    const cents = fc.integer({ min: -1e13, max: 1e13 });
    const property = fc.property(cents, fc.constantFrom(...Object.entries(locales)), (count, [locale, convention]) => {
      expect(wholeAmount((count / 100).toLocaleString(locale)).readings[convention].toNumber()).toBe(count / 100);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it.each(['', 'n/a', 'about 5', '5-6', '(5', '(-5)', '5 apples', '0x10', 'Infinity', '1e999'])(
    'refuses %j',
    (text) => {
      expect(wholeAmount(text)).toBeUndefined();
    },
  );
});
