import { type Command, InvalidArgumentError } from 'commander';
import { paramOption, withExamples } from '../flags.js';
import type { RecordFlags } from '../record.js';

export function recordCommand(program: Command): void {
  const command = program
    .command('record')
    .description("record or replay any agent's model calls")
    .usage('[options] [-- command...]')
    .argument('[command...]', 'the agent to run; without one, serve until stopped')
    .option('--base-url <url>', "the model's endpoint, as you would give it to an SDK")
    .addOption(paramOption())
    .option('--replay <dir>', 'answer model calls from this recording, with no network')
    .option('--port <n>', 'the loopback port to listen on (default: a free one)', parsePort)
    .option('--prices <file>', 'a price file that extends the built-in prices')
    .option('--out <dir>', 'where to write the recording (default: a new folder in mustfail-out)')
    .option('--json', "print the summary as JSON, and the agent's output on standard error")
    .action(async (words: string[], flags: RecordFlags) => {
      const { record } = await import('../record.js');
      process.exitCode = await record(words, flags);
    });
  withExamples(
    command,
    'mustfail record --base-url http://localhost:11434 --out calls -- python agent.py',
    'mustfail record --replay calls -- python agent.py',
  );
}

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('Give a port up to 65535.');
  return Number(text);
}
