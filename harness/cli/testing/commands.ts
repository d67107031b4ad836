import { createProgram } from '../program.js';

/** The program, and every command and subcommand in it, each with the words that lead to it. */
export function commandPaths(command = createProgram(), path = '') {
  const below = command.commands.flatMap((child) => commandPaths(child, `${path} ${child.name()}`.trim()));
  return [{ path, command }, ...below];
}
