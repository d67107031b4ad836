import type { Command } from 'commander';
import { withExamples } from '../flags.js';

export function initCommand(program: Command): void {
  const command = program
    .command('init')
    .description('write a small working project here: spec, verifier, cell and CI workflow')
    .option('--pipeline', 'write a small flawed agent instead, with its pipeline file and a recording')
    .option('--json', 'print the files and the commands as JSON')
    .action(async (flags: { json?: boolean; pipeline?: boolean }) => (await import('../init/init.js')).init(flags));
  withExamples(command, 'mustfail init', 'mustfail init --pipeline');
}
