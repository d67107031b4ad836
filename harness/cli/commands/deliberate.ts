import type { Command } from 'commander';
import { ROLES } from '../../applications/deliberation/types.js';
import type { DeliberateFlags } from '../deliberate.js';
import { parseCount, parsePositive, withExamples, withModelFlags } from '../flags.js';

export function deliberateCommand(program: Command): void {
  const command = program
    .command('deliberate')
    .description('answer a question from evidence through four roles, with a receipt')
    .argument('<question>', 'the question, in quotes')
    .requiredOption('--evidence <file>', 'plain text with a passage a paragraph, or a JSON list');
  withModelFlags(command);
  for (const role of ROLES) command.option(`--${role}-model <name>`, `another model for the ${role}`);
  command
    .option(
      '--max-tokens <n>',
      'the output cap of each call (default: 4096, raised if reasoning uses it up)',
      parseCount,
    )
    .option('--timeout <seconds>', 'how long to wait for a reply before trying again (default: 120)', parsePositive)
    .option('--prices <file>', 'a price file that extends the built-in prices')
    .option('--key <file>', 'sign the receipt with this private key')
    .option('--out <dir>', 'where to write the receipt and all that it binds (default: a new folder in mustfail-out)')
    .option('--json', 'print the result as JSON')
    .action(async (question: string, flags: DeliberateFlags) => {
      const { runDeliberate } = await import('../deliberate.js');
      process.exitCode = await runDeliberate(question, flags);
    });
  withExamples(
    command,
    "mustfail deliberate 'Did the cache cut latency?' --evidence notes.txt --model llama3.2 --base-url http://localhost:11434",
  );
}
