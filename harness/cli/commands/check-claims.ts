import type { Command } from 'commander';
import { parseCount, parsePositive, withExamples, withModelFlags } from '../flags.js';

export function checkClaimsCommand(program: Command): void {
  const command = program
    .command('check-claims')
    .description('check the figures in sentences against trusted ones: a model extracts, and code decides')
    .argument('<file>', 'the claims: lines of text, or CSV or JSON Lines with a column "claim"')
    .requiredOption('--reference <file>', 'CSV or JSON with entity, metric, period, value and unit');
  withModelFlags(command)
    .option(
      '--max-tokens <n>',
      'the output cap of one extraction (default: 120, raised if the model reasons)',
      parseCount,
    )
    .option('--timeout <seconds>', 'how long to wait for a reply before trying again (default: 120)', parsePositive)
    .option('--key <file>', 'sign each receipt with this private key')
    .option('--out <dir>', 'where the receipts, the CSV and the recording go')
    .option('--json', 'print the result as JSON')
    .action(async (file, flags) => (await import('../check-claims.js')).checkClaimsFile(file, flags));
  withExamples(
    command,
    'mustfail check-claims claims.txt --reference figures.csv --model llama3.2 --base-url http://localhost:11434/v1',
  );
}
