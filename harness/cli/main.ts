#!/usr/bin/env node
import module from 'node:module';
import { inspect } from 'node:util';
import { CommanderError } from 'commander';
import { codeOf, MustfailError, messageOf } from '../base/error.js';
import { Exit, exitNow, exitOfError, exitSoon, guardExitCode } from './exit.js';
import { divertOtherOutput, note } from './output.js';
import { createProgram } from './program.js';

// Node 22 and later keep compiled code between starts. Each command's own code is loaded after this line.
(module as { enableCompileCache?(): unknown }).enableCompileCache?.();

const program = createProgram().hook('preAction', divertOtherOutput);

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? Exit.held : Exit.badInput;
  const expected = error instanceof MustfailError;
  note(`error: ${messageOf(error)}`);
  if (program.opts().debug) note(inspect(error));
  else if (!expected) note('Run again with --debug for the stack trace.');
  return expected ? exitOfError[error.code] : Exit.unmeasured;
}

// A reader such as `head` may close the pipe early; the exit code still reports the result.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') exitNow(report(error));
  });
}
// Node's own exit code for a crash is 1, which here would mean a finding.
process.on('uncaughtException', (error) => exitNow(report(error)));
guardExitCode();

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
exitSoon();
