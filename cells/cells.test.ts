import { describe, expect, it } from 'vitest';
import { createRandom } from '../harness/base/random.js';
import { gateSide, run } from '../harness/grid/testing/ledger.js';
import { drawRecord, writeDraft } from './tasks/order-draft/record.js';
import { spec } from './tasks/order-draft/spec.js';

describe('the built-in grids, on the scripted model', () => {
  it('gives the published core table', async () => {
    const { code, ledger } = await run(['core', '--frameworks', 'strands,langgraph,openai', '--seeds', '3']);
    expect(gateSide(ledger)).toEqual([
      ['stub_bytesonly', 9, 9, 9, 0, 9, 9, {}],
      ['stub_named', 9, 9, 9, 0, 9, 9, {}],
      ['stub_witness', 9, 9, 9, 0, 9, 9, {}],
      ['stub_control', 9, 9, 9, 0, 0, 0, { negative_control: 9 }],
      ['real_full', 9, 9, 9, 9, 0, 0, { predicate: 9 }],
    ]);
    expect(ledger.model).toMatchObject({ name: 'scripted', scripted: true });
    expect(code).toBe(0);
  });
});

describe('order-draft', () => {
  const recordOf = (seed) => drawRecord(seed, createRandom(seed, 'scenario'));

  it('covers all eight families in any eight seeds in a row', () => {
    for (const first of [0, 1, 6, 1001]) {
      expect(new Set(Array.from({ length: 8 }, (_, step) => recordOf(first + step).detail)).size).toBe(8);
    }
  });

  it('writes drafts that break just the clauses that their kind names', () => {
    for (let seed = 1; seed <= 400; seed++) {
      const record = recordOf(seed);
      const broken = (kind) => spec.violations(writeDraft(record, kind), record).map(({ clause }) => clause);
      expect([broken('good'), broken('breaks_second'), broken('breaks_both')]).toEqual([
        [],
        ['no-notes-value'],
        ['has-service-value', 'no-notes-value'],
      ]);
    }
  });
});
