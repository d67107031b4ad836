import { expect, it } from 'vitest';
import { createProgram } from '../harness/cli/program.js';

const INTRODUCTION = `# Commands and flags

This page is made from the program, and \`mustfail COMMAND --help\` prints the same. The [exit codes](troubleshooting.md#exit-codes)
are the same for every command. Results go to standard output, and progress and diagnostics go to standard error.`;

const text = (words) => words.replace(/[\\|<*]/g, '\\$&');
const sentence = (words) => `${text(words[0].toUpperCase() + words.slice(1))}.`;

function tableOf(command) {
  const help = command.createHelp();
  const rows = [
    ...command.registeredArguments.map((argument) => [argument.name(), help.argumentDescription(argument)]),
    ...command.options.map((option) => [option.flags, help.optionDescription(option)]),
  ].map(([name, description]) => `| \`${name.replaceAll('|', '\\|')}\` | ${text(description)} |`);
  return ['| Argument or flag | Description |', '| --- | --- |', ...rows].join('\n');
}

function sectionsOf(command, path) {
  if (command.commands.length > 0)
    return command.commands.flatMap((inner) => sectionsOf(inner, [...path, inner.name()]));
  const usage = `\`\`\`sh\nmustfail ${path.join(' ')} ${command.usage()}\n\`\`\``;
  return [`## ${path.join(' ')}`, sentence(command.description()), usage, tableOf(command)];
}

it('has a reference of its flags that is up to date: run this file with -u after changing one', async () => {
  const program = createProgram();
  const page = [INTRODUCTION, '## Every command', tableOf(program), ...sectionsOf(program, [])].join('\n\n');
  await expect(`${page}\n`).toMatchFileSnapshot('../docs/commands.md');
});
