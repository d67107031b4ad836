import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readMarkdown, readXml } from '../testing/read.js';
import { renderJunit } from './junit.js';
import { fenced, lineText, renderSummary } from './markdown.js';

const SEEDED = { seed: 7, numRuns: 200 };
const anyUnit = fc.oneof(
  fc.constantFrom(...'<>&"\'`#-+=*|[]()1. \n\r\t\0', ']]>', '```', '\ud800', '\udc00', '\ufffe', '\uffff', '\u0085'),
  fc.nat(0xffff).map((unit) => String.fromCharCode(unit)),
);
const anyText = fc.array(anyUnit).map((units) => units.join(''));

it('writes XML 1.0 whatever the text holds', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const tests = [{ name: text, result: 'fail', message: text, details: [text] }];
      const xml = renderJunit({ name: text, properties: { model: text }, tests });
      expect(xml.isWellFormed()).toBe(true);
      expect(
        readXml(xml)
          .map(({ tag }) => tag)
          .join(),
      ).toBe('testsuites,testsuite,properties,property,testcase,failure');
    }),
    SEEDED,
  );
});

it('lets no text end its fence or begin a block', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const { count, live } = readMarkdown(`${fenced([text, text])}\n\n${lineText(`${text}x`)}`);
      expect([count('fence'), count('paragraph_open'), count('list_item_open'), live]).toEqual([1, 1, 0, []]);
    }),
    SEEDED,
  );
});

it('cuts a summary between blocks where GitHub would drop it, and says so', () => {
  const summary = renderSummary(['## Finding', ...Array(30).fill('é'.repeat(20_000)), 'last']);
  expect(Buffer.byteLength(summary)).toBeLessThan(1024 * 1024);
  expect(summary).toMatch(/^## Finding\n\n(é+\n\n){24}The rest is left out/);
});
