import { MustfailError } from '../base/error.js';
import { unknownName } from '../base/nearest.js';
import { packageRoot } from '../base/package.js';
import type { Catalogue, Found } from './catalogue.js';
import { type Cell, DEFAULT_GRID, defineCell } from './cell.js';

export interface Selection {
  /** What the output folder is named for. */
  name: string;
  cells: Found<Cell>[];
}

/** Each grid's cells, in the order of their rows. */
export function gridsOf(catalogue: Catalogue): Map<string, Found<Cell>[]> {
  const grids = new Map<string, Found<Cell>[]>();
  for (const cell of inRowOrder([...catalogue.cells.values()])) {
    for (const grid of cell.definition.grids ?? [DEFAULT_GRID]) grids.set(grid, [...(grids.get(grid) ?? []), cell]);
  }
  return grids;
}

/** A grid, the cells named, or the cells named within a grid. With neither: the user's own cells, or else the default grid. */
export function selectCells(
  catalogue: Catalogue,
  { grid, cells, project }: { grid?: string; cells?: readonly (string | Cell)[]; project: string },
): Selection {
  const grids = gridsOf(catalogue);
  const members = grids.get(grid ?? DEFAULT_GRID);
  if (!members) throw new MustfailError('usage', unknownName('grid', grid ?? DEFAULT_GRID, [...grids.keys()]));
  if (!cells) {
    const own = [...catalogue.cells.values()].filter((cell) => cell.project !== packageRoot);
    if (!grid && own.length > 0) return { name: 'cells', cells: inRowOrder(own) };
    return { name: grid ?? DEFAULT_GRID, cells: members };
  }
  const chosen = cells.map((cell) =>
    typeof cell === 'string' ? cellNamed(catalogue, cell) : { definition: defineCell(cell), project },
  );
  const names = chosen.map((cell) => cell.definition.name);
  const outsider = grid ? chosen.find((cell) => !members.includes(cell)) : undefined;
  const twin = names.find((name, index) => names.indexOf(name) !== index);
  if (names.length === 0) throw new MustfailError('usage', 'Name at least one cell.');
  if (twin) throw new MustfailError('usage', `Two cells are named "${twin}". Rename one.`);
  if (outsider) {
    const { name } = outsider.definition;
    throw new MustfailError('usage', `Cell "${name}" is not in grid "${grid}". Leave the grid out to run it.`);
  }
  return { name: grid ?? (names.length === 1 ? String(names[0]) : 'cells'), cells: inRowOrder(chosen) };
}

function cellNamed(catalogue: Catalogue, name: string): Found<Cell> {
  const cell = catalogue.cells.get(name);
  if (!cell) throw new MustfailError('usage', unknownName('cell', name, [...catalogue.cells.keys()]));
  return cell;
}

function inRowOrder(cells: Found<Cell>[]): Found<Cell>[] {
  const row = ({ definition }: Found<Cell>): number => definition.row ?? Number.MAX_SAFE_INTEGER;
  return cells.toSorted((a, b) => row(a) - row(b) || (a.definition.name < b.definition.name ? -1 : 1));
}
