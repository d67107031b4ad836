import { describe, expect, it } from 'vitest';
import { createProgram } from './program.js';
import { commandPaths } from './testing/commands.js';

/** Parses a command line with every action replaced, and gives what was printed and which command would have run. */
async function parse(args) {
  const seen = { printed: '', ran: undefined };
  const write = (text) => {
    seen.printed += text;
  };
  const disarm = (command, path) => {
    command.configureOutput({ writeOut: write, writeErr: write });
    for (const child of command.commands) disarm(child, [...path, child.name()]);
    if (command.commands.length === 0) command.action(() => void Object.assign(seen, { ran: path.join(' ') }));
  };
  const program = createProgram();
  disarm(program, []);
  const error = await program.parseAsync(args, { from: 'user' }).then(
    () => undefined,
    (thrown) => thrown,
  );
  return { ...seen, exitCode: error?.exitCode ?? 0 };
}

function argumentsOf(example) {
  const words = example.replace(/ [>|].*/, '').match(/'[^']*'|"[^"]*"|\S+/g);
  return words.slice(1).map((word) => word.replace(/^['"]|['"]$/g, ''));
}

describe.each(commandPaths().map(({ path, command }) => [path, command]))('mustfail %s', (path, command) => {
  it('has --help with examples, which it accepts', async () => {
    const { printed, exitCode } = await parse([...path.split(' ').filter(Boolean), '--help']);
    const examples = printed.split('\nExample:\n')[1]?.match(/mustfail .*/g) ?? [];
    expect(exitCode).toBe(0);
    expect(examples).not.toEqual([]);
    for (const example of examples) {
      expect(await parse(argumentsOf(example))).toEqual({
        printed: '',
        exitCode: 0,
        ran: expect.stringMatching(`^${path}`),
      });
    }
  });

  it('describes itself, its arguments and its flags', () => {
    const parts = [...command.registeredArguments, ...command.options];
    expect(command.description()).not.toBe('');
    expect(parts.filter(({ description }) => !description).map((part) => part.name())).toEqual([]);
  });
});
