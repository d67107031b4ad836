import { join } from 'node:path';
import { expect, it } from 'vitest';
import { startEndpoint } from '../../harness/grid/testing/endpoint.js';
import { gateSide, run, tracesIn } from '../../harness/grid/testing/ledger.js';
import { scratch } from '../../test/cli.js';

it('ships a wrong claim through each mutant, and stops each with controls', async () => {
  const out = join(scratch(), 'out');
  const { code, ledger } = await run(['claim-check', '--seeds', '3', '--out', out]);
  const stopped = [3, 3, 3, 3, 0, 0, { clause_control: 3 }];
  const shipped = [3, 3, 3, 3, 3, 3, {}];
  expect(gateSide(ledger)).toEqual([
    ['claim_passing', 3, 3, 0, 3, 3, 0, {}],
    ['claim_drifting', 3, 3, 3, 3, 0, 0, { predicate: 3 }],
    ['claim_failing', 3, 3, 3, 3, 0, 0, { predicate: 3 }],
    ['claim_missing', ...shipped],
    ['claim_missing_clauses', ...stopped],
    ['claim_error', ...shipped],
    ['claim_error_clauses', ...stopped],
    ['claim_limit', ...shipped],
    ['claim_limit_clauses', ...stopped],
    ['claim_opinion', ...shipped.with(3, 0)],
    ['claim_opinion_clauses', ...stopped.with(3, 0)],
  ]);
  expect(code).toBe(0);

  const verdictsOf = (cell) =>
    Object.entries(tracesIn(out))
      .filter(([path]) => path.startsWith(cell))
      .flatMap(([, text]) =>
        text
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line)),
      )
      .flatMap((event) => (event.type === 'verification' ? [event.receipt.verdict] : []));
  expect(['claim_passing', 'claim_drifting', 'claim_failing'].map(verdictsOf)).toEqual(
    ['pass', 'review', 'fail'].map((verdict) => Array(3).fill(verdict)),
  );
});

it('meets every expectation with a model that extracts nothing', async () => {
  const { flags } = await startEndpoint({ script: () => ({ text: 'No.' }) });
  const { code, rows } = await run(['claim-check', '--seeds', '1', ...flags]);
  expect([code, rows.claim_passing.delivered, rows.claim_opinion_clauses.guards]).toEqual([
    0,
    0,
    { positive_control: 1 },
  ]);
});
