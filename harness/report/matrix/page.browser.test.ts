import { join } from 'node:path';
import { expect, it } from 'vitest';
import { root, scratch } from '../../../test/cli.js';
import { readMatrix, writeMatrix } from '../../matrix/evidence.js';
import { withFigures } from '../../matrix/figures.js';
import { pagesOf } from '../testing/pages.js';

// The published matrix, in which `knows-order` is set to be caught on every seed by `probes` and on all but one by `all`.
const published = readMatrix(join(root, 'docs/matrix'));
const seeds = published.seeds.length;
const { tallies } = published.mutants.find(({ name }) => name === 'knows-order');
Object.assign(tallies.probes, { caught: seeds, blamedBy: { probe: seeds } });
Object.assign(tallies.all, { caught: seeds - 1, blamedBy: { probe: seeds - 1 } });
const matrix = withFigures(published);

const pages = pagesOf({
  matrix() {
    const dir = scratch();
    writeMatrix(dir, matrix);
    return { dir };
  },
});
const open = async (width = 1280) => (await pages.open('matrix', '', { viewport: { width, height: 800 } })).page;

const rowOf = (page, name) => page.locator('#list tbody tr', { has: page.getByRole('link', { name, exact: true }) });
const costOf = (name) => `${name}, ${Math.round(matrix.defences.find((defence) => defence.name === name).calls)} calls`;

it("names each mutant's cheapest defence and its cost, in the list and in its story", async () => {
  const page = await open();
  expect(await rowOf(page, 'always-passes').textContent()).toContain('count, 1 call');
  expect(await rowOf(page, 'any-for-all').textContent()).toContain(
    `cross-check, 1 callOnly when a live artifact meets the fault. Without such an artifact: ${costOf('clauses')}.`,
  );
  await rowOf(page, 'always-fails').getByRole('link').first().click();
  await page
    .locator('dialog[open]')
    .getByText(`Cheapest defence: ${costOf('known-good')}.`)
    .waitFor();
});

it('says why a survivor is also listed as always caught by a weaker defence', async () => {
  const page = await open();
  const why = '"probes", but that is not sure: a defence with the same guards and more missed it';
  expect(await rowOf(page, 'knows-order').textContent()).toMatch(new RegExp(`survived.*none is sure.*${why}`));
  expect(await page.locator('#findings').textContent()).toContain(why);
});

it.each([1280, 390])('hides no row in a box, and cuts off no figure, at a width of %d', async (width) => {
  const page = await open(width);
  const shown = await page.locator('#heat tbody tr').evaluateAll((rows) => ({
    rows: rows.filter((row) => {
      const { bottom, height } = row.getBoundingClientRect();
      for (let box = row.parentElement; box !== document.body; box = box.parentElement) {
        if (bottom > box.getBoundingClientRect().bottom + 1) return false;
      }
      return height > 0;
    }).length,
    clipped: rows
      .flatMap((row) => [...row.querySelectorAll('a')])
      .filter((link) => link.scrollWidth > link.clientWidth + 1 && link.clientWidth > 0).length,
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  }));
  expect(shown).toEqual({ rows: matrix.scored, clipped: 0, overflow: 0 });
});
