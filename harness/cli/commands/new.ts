import type { Command } from 'commander';
import { withExamples } from '../flags.js';

export function newCommand(program: Command): void {
  const example = 'mustfail new cell my_check';
  const parent = program.command('new').description('write a new cell');
  const cell = parent
    .command('cell')
    .description('write a working cell to cells/<name>.ts')
    .argument('<name>', 'letters, digits, "_" and "-"')
    .action(async (name) => (await import('../new-cell.js')).newCell(name));
  withExamples(parent, example);
  withExamples(cell, example);
}
