import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../base/package.js';
import { readMatrix } from './evidence.js';
import { totalsOf } from './text/sentences.js';

// `npm run check:matrix` shows that the published figures derive. These hold them to what the docs say of them.
const matrix = readMatrix(join(packageRoot, 'docs/matrix'));

test('only the four declared mutants ever get past every defence', () => {
  const survivors = matrix.mutants.filter(({ caught }) => caught.all < 1).map(({ name }) => name);
  expect(survivors.filter((name) => name !== 'lenient' && name !== 'knows-order')).toEqual(['sleeper', 'wrong-spec']);
  expect([matrix.scored, matrix.falseAlarms]).toEqual([matrix.mutants.length, 0]);
});

test('the docs quote the cost and the score of each defence', () => {
  const page = readFileSync(join(packageRoot, 'docs/results.md'), 'utf8');
  const [[, ...caught], [, ...calls]] = totalsOf(matrix);
  for (const [at, { name }] of matrix.defences.entries()) {
    expect(page).toMatch(new RegExp(`^\\| \`${name}\` \\|[^|]+\\| ${calls[at]} \\| ${caught[at]} \\|`, 'm'));
  }
});
