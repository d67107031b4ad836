import type { Command } from 'commander';
import { withExamples } from '../flags.js';

export function mergeCommand(program: Command): void {
  const command = program
    .command('merge')
    .description('join the shards of one grid or audit into one folder of evidence, and report on it')
    .argument('<dirs...>', 'folders that were written with --shard')
    .option('--strict', 'make a warning a finding')
    .option('--baseline <file>', 'the findings that are accepted, so that only new ones fail')
    .option('--update-baseline', 'accept the findings of these shards in --baseline, and remove those that are gone')
    .option('--key <file>', 'sign the ledger with this private key')
    .option('--out <dir>', 'the merged folder (default: mustfail-out/<name>-<plan digest>-merged)')
    .option('--json', 'print the ledger or the report as JSON')
    .action(async (dirs, flags) => (await import('../merge.js')).merge(dirs, flags));
  withExamples(command, 'mustfail merge shards/* --out evidence');
}
