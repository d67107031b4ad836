import type { Command } from 'commander';
import { parseCount, withExamples } from '../flags.js';

export function workerCommand(program: Command): void {
  const command = program
    .command('worker')
    .description('make the runs and audit the tasks that --queue hands out, until interrupted')
    .requiredOption('--queue <url>', 'the Redis server, as redis://host:port')
    .option('--model <name>', 'the model to serve besides the scripted one')
    .option('--base-url <url>', "the model's endpoint, as you would give it to an SDK")
    .option('--concurrency <n>', 'runs at a time for each grid (default: 8, or 4 with --model)', parseCount)
    .option('--sandbox <kind>', 'for tasks: bwrap or container (default: the best that starts)')
    .option('--python <path>', 'for tasks in bubblewrap: the Python that stands in for their image')
    .action(async (flags) => (await import('../worker.js')).worker(flags));
  withExamples(
    command,
    'mustfail worker --queue redis://127.0.0.1:6379',
    'mustfail worker --queue redis://127.0.0.1:6379 --model my-model --base-url http://127.0.0.1:8080/v1',
  );
}
