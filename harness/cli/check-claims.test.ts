import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { mustfail, root, scratch } from '../../test/cli.js';

it('replays the recorded example with no key and no model', async () => {
  const out = scratch();
  const flags = ['--reference', 'reference.csv', '--replay', 'recording', '--out', out, '--json'];
  const { code, stdout } = await mustfail(['check-claims', 'claims.txt', ...flags], {
    cwd: join(root, 'examples/check-claims'),
  });
  const { model, claims } = JSON.parse(stdout);
  expect(claims.map((claim) => [claim.verdict, claim.code, claim.claimed, claim.trusted, claim.drift])).toEqual([
    ['pass', 'within_limit', 1_250_000, 1_250_000, 0],
    ['review', 'drift', 89.7, 91, 1.3],
    ['fail', 'beyond_limit', 91, 98.4, 7.4],
    ['review', 'value_not_in_sentence', 48_000, null, null],
    ['review', 'no_reference', 12_400, null, null],
    ['review', 'no_reference', 3_200_000, null, null],
  ]);
  expect([code, model]).toEqual([1, 'smollm2-1.7b-instruct']);

  expect(await mustfail(['verify', out])).toMatchObject({ code: 0, stdout: expect.stringContaining('6 receipts') });
  appendFileSync(join(out, 'receipts/2.artifact.json'), ' ');
  rmSync(join(out, 'receipts/4.receipt.json'));
  const damaged = /2\.artifact\.json is not the text[\s\S]*4\.receipt\.json is missing/;
  expect(await mustfail(['verify', out])).toMatchObject({ code: 1, stdout: expect.stringMatching(damaged) });
});
