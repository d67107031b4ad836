import type { Command } from 'commander';
import { collect, withExamples } from '../flags.js';

export function verifyCommand(program: Command): void {
  const command = program
    .command('verify')
    .description('derive every figure again from the traces, and check that the evidence holds together')
    .argument('[dirs...]', 'folders of evidence (default: those that --docs quotes, or the newest in mustfail-out/)')
    .option('--cell <name>', 'check this cell alone')
    .option('--replay', 'also execute the runs again from their recorded replies, and compare the figures')
    .option('--sources', 'require each cell, task, spec and verifier to be the one that made the evidence')
    .option('--docs <file>', 'also check the tables that this Markdown file quotes (repeatable)', collect)
    .option('--key <file>', 'require a ledger signed by the holder of this public key')
    .option('--rewrite', 'write the ledger again from the traces, if they hold')
    .option('--json', 'print the findings as JSON')
    .action(async (dirs, flags) => (await import('../verify.js')).verify(dirs, flags));
  withExamples(command, 'mustfail verify', 'mustfail verify traces/* --docs README.md');
}
