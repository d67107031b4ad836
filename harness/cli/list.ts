import { findFrameworks } from '../../frameworks/find.js';
import { printable } from '../base/printable.js';
import { gridsOf, loadCatalogue } from '../grid/catalogue.js';
import { resolveCell } from '../grid/resolve.js';
import { layOut, WIDTH, wrap } from '../report/terminal.js';
import { print, printJson } from './output.js';

export async function list({ json }: { json?: boolean }): Promise<void> {
  const catalogue = await loadCatalogue(process.cwd());
  const members = gridsOf(catalogue);
  const grids = [...members].map(([name, cells]) => ({ name, cells: cells.map((cell) => cell.definition.name) }));
  const cells = [];
  for (const cell of new Set([...[...members.values()].flat(), ...catalogue.cells.values()])) {
    const { name, description, task, verifier, guards, expects } = (await resolveCell(cell, catalogue)).planned;
    cells.push({ name, description, task, verifier, guards, expects });
  }
  const mutants = [...catalogue.mutants.values()].map(({ definition: { name, description } }) => ({
    name,
    description,
  }));
  const frameworks = (await findFrameworks(process.cwd())).map(({ name, wire, versions, install }) => ({
    name,
    wire,
    versions,
    install,
  }));
  if (json) return printJson({ cells, grids, mutants, frameworks });

  const installed = ({ versions, install }: (typeof frameworks)[number]): string =>
    versions
      ? Object.entries(versions)
          .map((entry) => entry.join(' '))
          .join(', ')
      : `not installed: ${install}`;
  print(
    table(
      ['Cell', 'What it is'],
      cells.map((cell) => [cell.name, cell.description || `${cell.verifier} on ${cell.task}`]),
    ),
  );
  print(
    table(
      ['Grid', 'Cells'],
      grids.map((grid) => [grid.name, grid.cells.join(', ')]),
    ),
  );
  print(
    table(
      ['Mutant', 'Fault'],
      mutants.map((mutant) => [mutant.name, mutant.description]),
    ),
  );
  print(
    table(
      ['Framework', 'Packages'],
      frameworks.map((framework) => [framework.name, installed(framework)]),
    ),
  );
}

function table(head: [string, string], rows: [string, string][]): string {
  const first = Math.max(head[0].length, ...rows.map(([name]) => name.length)) + 2;
  const wrapped = rows.map(([name, text]) => [printable(name), wrap(printable(text), WIDTH - first)]);
  return `${layOut(head, wrapped)}\n`;
}
