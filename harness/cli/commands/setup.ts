import type { Command } from 'commander';
import { withExamples } from '../flags.js';

export function setupCommand(program: Command): void {
  const command = program
    .command('setup')
    .description("make a framework's Python environment in this folder")
    .argument('<framework>', 'crewai')
    .option('--python <path>', 'the Python 3.11 to 3.13 to make it with')
    .action(async (framework: string, flags: { python?: string }) => {
      const { setup } = await import('../setup.js');
      await setup(framework, flags);
    });
  withExamples(command, 'mustfail setup crewai');
}
