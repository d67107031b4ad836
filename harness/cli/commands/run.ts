import type { Command } from 'commander';
import { shardOf } from '../../base/usage.js';
import { parseCount, parseNames, parsePositive, parseSeeds, withExamples, withModelFlags } from '../flags.js';

export function runCommand(program: Command): void {
  const command = program
    .command('run')
    .description('run cells across frameworks and seeds, and derive the ledger')
    .argument('[grid]', 'a grid; without one, your own cells, or else the default grid')
    .option(
      '--pipeline <file>',
      'run your own program, as this file describes it, with wrong drafts and broken verifiers',
    )
    .option('--strict', 'with --pipeline: make a warning a finding')
    .option('--baseline <file>', 'the findings that are accepted, so that only new ones fail')
    .option('--update-baseline', 'accept the findings of this run in --baseline, and remove those that are gone')
    .option(
      '--python <path>',
      'with --pipeline: the Python for a command\'s leading "python" (default: the active environment, .venv, python3)',
    )
    .option('--cells <names>', 'these cells, separated by commas', parseNames)
    .option(
      '--frameworks <names>',
      'these frameworks, or these scenarios of a pipeline (default: all that are installed and fit)',
      parseNames,
    )
    .option('--seeds <seeds>', 'a count (3), a list (4,9) or a range (10-19) (default: 3)', parseSeeds);
  withModelFlags(command)
    .option(
      '--concurrency <n>',
      'runs at a time (default: 8; 4 with an endpoint; 1 with a pipeline; 64 with a queue)',
      parseCount,
    )
    .option('--timeout <seconds>', 'for each run (default: 300)', parsePositive)
    .option('--max-turns <n>', "the most model calls in an agent's run (default: 12)", parseCount)
    .option('--max-cost <usd>', "start no run once the folder's runs have cost this much", parsePositive)
    .option('--prices <file>', 'a price file that extends the built-in prices')
    .option('--shard <i/n>', 'run only part i of n, counting from 1', shardOf)
    .option('--queue <url>', 'hand the runs to the workers of this Redis server')
    .option('--rate <n>', 'with --queue: the most model calls a minute, over all workers', parseCount)
    .option('--key <file>', 'sign the ledger with this private key')
    .option('--out <dir>', 'the folder of evidence (default: mustfail-out/<name>-<plan digest>)')
    .option('--extend', 'bring the folder up to this plan, keeping the runs whose inputs are unchanged')
    .option('--json', 'print the ledger as JSON')
    .action(async (grid, flags) => (await import('../run.js')).run(grid, flags));
  withExamples(
    command,
    'mustfail run core --frameworks strands,langgraph,openai --seeds 3',
    'mustfail run core --model my-model --base-url http://127.0.0.1:8080/v1',
    'mustfail run --pipeline pipeline.yaml --base-url http://localhost:11434 --seeds 3',
  );
}
