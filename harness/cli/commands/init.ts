import { type Command, Option } from 'commander';
import { withExamples } from '../flags.js';

export function initCommand(program: Command): void {
  const command = program
    .command('init')
    .description('write a small working project here: spec, verifier, cell and CI workflow')
    .option('--pipeline', 'write a small flawed agent instead, with its pipeline file and a recording')
    .option('--from <command>', 'with --pipeline: run your own program once, contained, and write the file for it')
    .option('--base-url <url>', "with --from: the model's endpoint (default: your environment's, or a scripted model)")
    .addOption(
      new Option('--python', 'write it in Python, with pytest and a workflow that uses pip').conflicts('pipeline'),
    )
    .option('--json', 'print the files and the commands as JSON')
    .action(async (flags) => (await import('../init/init.js')).init(flags));
  withExamples(
    command,
    'mustfail init',
    'mustfail init --python',
    'mustfail init --pipeline',
    "mustfail init --pipeline --from 'python agent.py'",
  );
}
