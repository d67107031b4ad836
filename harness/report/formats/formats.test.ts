import fc from 'fast-check';
import { expect, it } from 'vitest';
import { entryOf } from '../entries.js';
import { readMarkdown, readXml } from '../testing/read.js';
import { renderJunit } from './junit.js';
import { fenced, lineText, renderSummary } from './markdown.js';

const SEEDED = { seed: 7, numRuns: 200 };
const anyUnit = fc.oneof(
  fc.constantFrom(...'<>&"\'`#-+=*|[]()1. \n\r\t\0', ']]>', '```', '\ud800', '\udc00', '\ufffe', '\uffff', '\u0085'),
  fc.nat(0xffff).map((unit) => String.fromCharCode(unit)),
);
const anyText = fc.array(anyUnit).map((units) => units.join(''));

const entry = (id, text, { cause = undefined, severity = 'finding', subjects = [] } = {}) =>
  entryOf({ id, kind: id, severity, cause, summary: text, fault: '' }, subjects, {
    title: text,
    blocks: [{ type: 'note', text }],
  });
const LEAD = { mark: 'bad', badge: 'Fail', finding: 'Finding', headline: '', sentences: [] };

it('is red for a finding that concerns no test, and skips a test whose finding is accepted', () => {
  const entries = [
    entry('a', 'A', { subjects: ['unknown'] }),
    entry('b', 'B', { severity: 'accepted', subjects: ['known'] }),
  ];
  const xml = renderJunit({ id: 'x', properties: {}, subjects: [{ name: 'known' }], entries });
  expect(xml).toMatch(/name="known">\s+<skipped.*name="the whole">\s+<failure message="A"/s);
});

it('shows the findings of one cause as one numbered entry, with all their ids', () => {
  const entries = [entry('a', 'A', { cause: 'x' }), entry('b', 'B'), entry('c', 'C', { cause: 'x' })];
  const summary = renderSummary({ lead: LEAD, tables: [], entries });
  expect(summary.match(/^### .*/gm)).toEqual(['### 1. A', '### 2. B']);
  expect(summary).toMatch(/Id: a.*1 more finding.*C \[c\].*### 2/s);
});

it('writes XML 1.0 whatever the text holds', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const entries = [entry('a', text, { subjects: [text] })];
      const xml = renderJunit({ id: text, properties: { model: text }, subjects: [{ name: text }], entries });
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
  const summary = renderSummary({
    lead: LEAD,
    tables: [],
    entries: Array.from({ length: 30 }, (_, id) => entry(`${id}`, 'é'.repeat(10_000))),
  });
  expect(Buffer.byteLength(summary)).toBeLessThan(1024 * 1024);
  expect(summary).toMatch(/### 24\. é+\n\né+\n\nId: 23\n\nThe rest is left out/);
});
