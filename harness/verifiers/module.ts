import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { MustfailError } from '../base/error.js';
import { folderOf, withoutPaths } from './folder.js';
import { type ModuleProcess, type ModuleSource, startModuleProcess } from './module-process.js';
import { errorResult } from './result.js';
import type { CallDetails, ModuleVerifier, ProcessOptions, VerifierResult } from './types.js';
import { modeWithoutExit } from './verdict-mode.js';

const TIMED_OUT = 'The call timed out.';
const OTHER_LANGUAGE = /\.(?:py|rb|sh|bash|go|php|pl|r|java|jar)$/i;

/**
 * A function in a TypeScript or JavaScript file (`check.ts`, or `check.ts#name`) as a verifier. It runs in a process
 * that is kept warm and replaced when it hangs or exits, so that nothing it does or prints reaches this one.
 */
export function moduleVerifier(reference: string, options: ProcessOptions = {}): ModuleVerifier {
  const source = sourceOf(reference, options);
  let current: ModuleProcess | undefined;

  async function warm(): Promise<ModuleProcess> {
    if (!current || current.ended) current = startModuleProcess(source);
    const host = current;
    await host.loaded;
    return host;
  }

  async function verify(artifact: unknown, context: unknown, call: CallDetails): Promise<VerifierResult> {
    const { bytes, signal } = call;
    const host = await warm();
    if (signal.aborted) return errorResult(TIMED_OUT);
    const end = (): unknown => host.end(TIMED_OUT);
    signal.addEventListener('abort', end);
    const outcome = await host.call({ artifact, context, bytes });
    signal.removeEventListener('abort', end);
    if (!('lost' in outcome)) return withoutPaths(outcome, [source.cwd]);
    // Another call's time-out ended the process. A verifier has no side effects, so this one can be made again.
    if (outcome.lost === TIMED_OUT && !signal.aborted) return verify(artifact, context, call);
    return withoutPaths(errorResult(outcome.lost), [source.cwd]);
  }

  return Object.assign(verify, {
    ready: async (): Promise<void> => void (await warm()),
    close: async (): Promise<void> => current?.end('The verifier was closed.'),
  });
}

function sourceOf(reference: string, options: ProcessOptions): ModuleSource & { cwd: string } {
  const cwd = folderOf(options);
  const [, file = reference, name = ''] = /^(.+)#([^#/\\.]*)$/.exec(reference) ?? [];
  if (!statSync(resolve(cwd, file), { throwIfNoEntry: false })?.isFile()) {
    throw new MustfailError('input', `${file}: there is no such file. Give the path of the verifier's module.`);
  }
  if (OTHER_LANGUAGE.test(file)) {
    const mend = "Run it as a command, as in --command 'python3 check.py {} {context}'.";
    throw new MustfailError('usage', `${file} is not a TypeScript or JavaScript module. ${mend}`);
  }
  return { file, name, cwd, env: options.env, verdict: modeWithoutExit(options.verdict) };
}
