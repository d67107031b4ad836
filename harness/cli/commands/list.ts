import type { Command } from 'commander';
import { withExamples } from '../flags.js';

export function listCommand(program: Command): void {
  const command = program
    .command('list')
    .description('show the cells, grids, mutants and frameworks that are found from this folder')
    .option('--json', 'print them as JSON')
    .action(async (flags) => (await import('../list.js')).list(flags));
  withExamples(command, 'mustfail list');
}
