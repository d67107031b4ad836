import { deriveLedger } from '../../../ledger/derive.js';
import { resultOf } from '../../../ledger/result.js';
import { markupText } from '../../base/markup.js';
import { fenced, leadBlocks } from '../formats/markdown.js';
import { LEGEND, tableOf } from '../ledger/markdown.js';
import { sectionsOf } from '../ledger/sections.js';
import { sentences } from '../ledger/sentences.js';
import { renderTerminal } from '../ledger/terminal.js';
import type { Reporter, TestCase } from '../types.js';
import { leadOf, narrowed } from './lead.js';
import { gridPage } from './page.js';
import { gridRows } from './rows.js';
import { readSamples } from './samples.js';

export const gridReporter: Reporter = {
  terminal: async (dir, colour) => renderTerminal(await deriveLedger(dir), { colour }),
  page: gridPage,
  rows: gridRows,

  async summary(dir) {
    const { ledger, samplesOf } = await readSamples(dir);
    const [gate, ...others] = sectionsOf(ledger);
    const troubled = ledger.cells.filter((cell) => resultOf(narrowed(ledger, cell)) !== 'pass');
    const samples = troubled.flatMap(({ cell }) => samplesOf(cell));
    return [
      ...leadBlocks(leadOf(ledger)),
      ...(gate ? [tableOf(gate, ledger), LEGEND] : []),
      ...(samples.length > 0 ? ['### Runs to look at', fenced(samples)] : []),
      ...others.map((section) =>
        [`<details><summary>${markupText(section.title)}</summary>`, tableOf(section, ledger), '</details>'].join(
          '\n\n',
        ),
      ),
    ];
  },

  async suite(dir) {
    const { ledger, samplesOf } = await readSamples(dir);
    const tests = ledger.cells.map((cell): TestCase => {
      const name = cell.cell;
      if (cell.n + cell.missing === 0) return { name, result: 'skipped', message: 'It has no run here.', details: [] };
      const own = narrowed(ledger, cell);
      const [, ...told] = sentences(own);
      return { name, result: resultOf(own), message: told[0] ?? '', details: [...told, ...samplesOf(name)] };
    });
    const { name, plan, model } = ledger;
    return {
      name: `mustfail.run.${name}`,
      properties: { plan, model: model.name, scripted: `${model.scripted}` },
      tests,
    };
  },
};
