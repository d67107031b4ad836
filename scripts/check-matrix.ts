// Derives the published kill matrix again and compares it with docs/matrix/. With --write it replaces it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../harness/base/package.js';
import { loadCatalogue } from '../harness/grid/catalogue.js';
import { filesOf, writeMatrix } from '../harness/matrix/evidence.js';
import { runMatrix } from '../harness/matrix/matrix.js';
import { select } from '../harness/matrix/select.js';

const SEEDS = 20;
const dir = join(packageRoot, 'docs/matrix');
const seeds = Array.from({ length: SEEDS }, (_, index) => index + 1);
const matrix = await runMatrix({ ...(await select(await loadCatalogue(packageRoot), {})), seeds });

if (process.argv.includes('--write')) writeMatrix(dir, matrix);
const stale = Object.entries(filesOf(matrix))
  .filter(([name, content]) => readFileSync(join(dir, name), 'utf8').replaceAll('\r\n', '\n') !== content)
  .map(([name]) => `docs/matrix/${name}`);

if (stale.length > 0) console.error(`${stale.join(', ')} no longer derive. Run: npm run check:matrix -- --write`);
else
  console.log(
    `docs/matrix derives again: ${matrix.scored} mutants, ${SEEDS} seeds, ${matrix.falseAlarms} false alarms.`,
  );
process.exitCode = stale.length > 0 || matrix.falseAlarms > 0 ? 1 : 0;
