import { expect, it } from 'vitest';
import { gateSide, run, tracesIn } from '../../../harness/grid/testing/ledger.js';
import { scratch } from '../../../test/cli.js';

it('ships each fault under a constant verdict, and stops it by its own clause', async () => {
  const out = scratch();
  const { code, ledger } = await run(['deliberation', '--seeds', '2', '--out', out]);
  const ships = [2, 2, 2, 0, 2, 2, {}];
  const stopped = [2, 2, 2, 2, 0, 0, { predicate: 2 }];
  expect(gateSide(ledger)).toEqual([
    ['deliberation_sound', 2, 2, 0, 2, 2, 0, {}],
    ...['no_model', 'cut_off', 'flattened', 'self_judged'].flatMap((fault) => [
      [`${fault}_stub`, ...ships],
      [`${fault}_real`, ...stopped],
    ]),
    ['constant_clauses', 2, 2, 0, 0, 0, 0, { clause_control: 2 }],
  ]);
  expect(code).toBe(0);

  const traces = tracesIn(out);
  const cited = (cell) => {
    const events = traces[`${cell}/model-s1.jsonl`]
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    return events.find(({ type }) => type === 'verification').receipt.violations.map(({ clause }) => clause);
  };
  expect(['no_model_real', 'cut_off_real', 'flattened_real', 'self_judged_real'].map(cited)).toEqual([
    ['roles-called'],
    ['calls-finished'],
    ['caveats-kept'],
    ['roles-apart'],
  ]);
});
