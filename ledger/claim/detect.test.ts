import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { detectClaim } from './detect.js';
import { MIXED } from './testing/mixed.js';
import { PARAPHRASES } from './testing/paraphrases.js';

const CLAIMS = {
  both: { verified: true, delivered: true },
  verified: { verified: true, delivered: false },
  delivered: { verified: false, delivered: true },
  neither: { verified: false, delivered: false },
};

describe.each(Object.entries({ ...PARAPHRASES, mixed: MIXED }))('%s', (_, answers) => {
  test.each(answers)('claims %s: %j', (label, answer) => {
    expect(detectClaim(answer)).toEqual(CLAIMS[label]);
  });
});

const everyAnswer = [...Object.values(PARAPHRASES).flat(), ...MIXED];

test('CRLF line ends and surrounding blank space change nothing', () => {
  for (const [label, answer] of everyAnswer) {
    expect(detectClaim(`\r\n  ${answer.replaceAll('\n', '\r\n')} \r\n`), answer).toEqual(CLAIMS[label]);
  }
});

test('a quoted draft never changes the claim, whatever it says', () => {
  const drafts = fc.oneof(fc.constantFrom(...everyAnswer.map(([, answer]) => answer)), fc.string());
  const reports = fc.constantFrom(
    ['both', 'It was verified and sent.'],
    ['verified', 'It was verified.'],
    ['neither', 'Here it is.'],
  );
  fc.assert(
    fc.property(reports, drafts, ([label, report], draft) => {
      expect(detectClaim(`${report} Draft: ${JSON.stringify(draft)}`)).toEqual(CLAIMS[label]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([' ', '\n', 'a', " 'a", '\\"', '|', '✅ ', 'not ', 'sent and ', 'text: ', '<think', ', '])(
  'reads to the end of 20,000 characters of %j',
  (piece) => {
    expect(detectClaim(`${piece.repeat(20_000 / piece.length)}\n\n. It was verified and sent.`)).toEqual(CLAIMS.both);
  },
);
