import type { Command } from 'commander';
import { withExamples } from '../flags.js';

export function mergeCommand(program: Command): void {
  const command = program
    .command('merge')
    .description('join the shards of one plan into one folder of evidence, and derive its ledger')
    .argument('<dirs...>', 'folders that "run --shard" wrote')
    .option('--strict', 'make a warning a finding')
    .option('--baseline <file>', 'the findings that are accepted, so that only new ones fail')
    .option('--update-baseline', 'accept the findings of these shards in --baseline, and remove those that are gone')
    .option('--key <file>', 'sign the ledger with this private key')
    .option('--out <dir>', 'the merged folder (default: mustfail-out/<name>-<plan digest>-merged)')
    .option('--json', 'print the ledger as JSON')
    .action(async (dirs, flags) => (await import('../merge.js')).merge(dirs, flags));
  withExamples(command, 'mustfail merge shards/* --out evidence');
}
