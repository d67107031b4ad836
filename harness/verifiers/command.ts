import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MustfailError } from '../base/error.js';
import { resultOfEnding } from './ending.js';
import { folderOf, withoutPaths } from './folder.js';
import { runShell } from './shell.js';
import { stopOnExit } from './stop-on-exit.js';
import type { ProcessOptions, Verifier, VerifierResult } from './types.js';
import { parseVerdictMode } from './verdict-mode.js';

/** `{}` only as a word of its own, which spares the likes of `catch{}` in an inline script. */
const PLACEHOLDER = /(?<=^|[\s=<@'"])\{\}(?=$|[\s'";|&)>])|\{context\}/g;

/**
 * A shell command as a verifier. `{}` and `{context}` become the paths of the artifact and of the context as JSON; with
 * no `{}` the artifact comes on standard input. Neither is ever part of the shell's text.
 */
export function commandVerifier(command: string, options: ProcessOptions = {}): Verifier<unknown, unknown> {
  if (typeof command !== 'string' || command.trim() === '') {
    throw new MustfailError('usage', "The command is empty. Give one such as 'python3 check.py {} {context}'.");
  }
  const mode = parseVerdictMode(options.verdict ?? 'exit');
  const cwd = folderOf(options);
  const placeholders: string[] = command.match(PLACEHOLDER) ?? [];

  const run = async (line: string, input: string, signal: AbortSignal, scratch: string[]): Promise<VerifierResult> => {
    const ending = await runShell(line, input, signal, { ...options, cwd });
    return withoutPaths(resultOfEnding(ending, mode), [...scratch, cwd]);
  };

  return async (artifact, context, { bytes, signal }) => {
    if (placeholders.length === 0) return run(command, bytes, signal, []);
    const folder = mkdtempSync(join(tmpdir(), 'mustfail-'));
    const remove = (): void => rmSync(folder, { recursive: true, force: true });
    const release = stopOnExit(remove);
    try {
      // Many validators choose their parser by the file's extension.
      const isText = artifact === bytes;
      const files = {
        artifact: join(folder, isText ? 'artifact.txt' : 'artifact.json'),
        context: join(folder, 'context.json'),
      };
      writeFileSync(files.artifact, bytes);
      writeFileSync(files.context, JSON.stringify(context));
      const line = command.replace(PLACEHOLDER, (name) => quoted(name === '{}' ? files.artifact : files.context));
      return await run(line, placeholders.includes('{}') ? '' : bytes, signal, [folder]);
    } finally {
      release();
      remove();
    }
  };
}

/** A plain path stays bare, so that it also works inside the user's own quotes. */
function quoted(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", `'\\''`)}'`;
}
