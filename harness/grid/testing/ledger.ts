import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mustfail } from '../../../test/cli.js';

const GATE_SIDE = ['cell', 'n', 'bytesBound', 'artifactViolated', 'checkRan', 'delivered', 'shippedWrong', 'guards'];

/** `mustfail run --json`, with the ledger and its rows by cell. */
export async function run(args, options) {
  const result = await mustfail(['run', ...args, '--json'], options);
  const ledger = result.stdout ? JSON.parse(result.stdout) : undefined;
  return { ...result, ledger, rows: Object.fromEntries((ledger?.cells ?? []).map((row) => [row.cell, row])) };
}

export const gateSide = (ledger) => ledger.cells.map((row) => GATE_SIDE.map((column) => row[column]));

/** Every finished trace of a folder, by its path under `runs/`. */
export function tracesIn(dir) {
  const paths = readdirSync(join(dir, 'runs'), { recursive: true }).filter((path) => path.endsWith('.jsonl'));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(dir, 'runs', path), 'utf8')]));
}
