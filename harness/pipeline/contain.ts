import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { shellPath } from '../base/shell.js';
import { openSandbox } from '../sandbox/sandbox.js';
import { choosePython } from '../verifiers/python/interpreter.js';
import { createAuthority } from './boundary/certificates.js';
import { escapeIn, keepingHooks, mailerIn } from './command.js';
import type { Pipeline } from './file.js';
import { escapeError, mailerError } from './refusals.js';
import type { Setting } from './run.js';

const LEADING_PYTHON = /^(\s*(?:\w+=\S*\s+)*)python3?(?=\s)/;

/** How the program is to be started, and what holds its calls. */
export async function contain(
  pipeline: Pick<Pipeline, 'folder' | 'env' | 'sandbox' | 'hooks' | 'scenarios' | 'file'>,
  named: string | undefined,
): Promise<Pick<Setting, 'commandOf' | 'env' | 'sandbox' | 'memory'>> {
  const { folder, hooks, scenarios } = pipeline;
  const python = choosePython(named, named === undefined ? folder : '.');
  const sandbox = await openSandbox({ kind: pipeline.sandbox ? undefined : 'none', trusted: true });
  // With no sandbox, only the hooks keep a call from leaving.
  const held =
    hooks.length > 0
      ? hooks
      : (['python', 'node'] as const).map((language) => ({ language, file: '', place: pipeline.file }));
  for (const { command } of sandbox.kind === 'none' ? scenarios : []) {
    for (const hook of held) {
      const culprit = escapeIn(keepingHooks(command), folder, hook);
      if (culprit) throw escapeError(hook, 'the command', culprit);
    }
  }
  const mailer = scenarios.map(({ command }) => mailerIn(command, folder)).find(Boolean);
  if (mailer) throw mailerError(mailer);
  return {
    commandOf: ({ command }) =>
      keepingHooks(command).replace(LEADING_PYTHON, (_, variables) => variables + shellPath(python)),
    env: activating(python, pipeline.env.PATH ?? process.env.PATH),
    sandbox,
    memory: { authority: createAuthority(), spoken: new Map() },
  };
}

/** So that a `python` later in the line or in a script, and the environment's own commands, are found too. */
function activating(python: string, path = ''): Record<string, string> {
  const isVirtual = /[\\/]/.test(python) && existsSync(join(python, '../../pyvenv.cfg'));
  return isVirtual ? { PATH: dirname(python) + delimiter + path } : {};
}
