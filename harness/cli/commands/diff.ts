import type { Command } from 'commander';
import { withExamples } from '../flags.js';

export function diffCommand(program: Command): void {
  const command = program
    .command('diff')
    .description('show what moved between two grids, audits, suites or matrices')
    .argument('<a>', 'a folder of evidence, or a ledger.json')
    .argument('<b>', 'the one to compare it with')
    .option('--json', 'print the changes as JSON')
    .action(async (a, b, flags) => (await import('../diff.js')).diff(a, b, flags));
  withExamples(command, 'mustfail diff evidence/before evidence/after');
}
