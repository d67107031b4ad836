import { resolve } from 'node:path';
import { MustfailError } from '../base/error.js';
import { isFile } from '../base/is-file.js';
import { builtFile } from '../base/package.js';
import { keepWarm } from '../base/warm-child.js';
import { folderOf, withoutPaths } from './folder.js';
import { errorResult, modeWithoutExit, passingAt, resultOf } from './result.js';
import type { CallDetails, ModuleVerifier, ProcessOptions, VerifierResult } from './types.js';

const LOAD_LIMIT_MS = 60_000;
const OTHER_LANGUAGE = /\.(?:py|rb|sh|bash|go|php|pl|r|java|jar)$/i;

/**
 * A function in a TypeScript or JavaScript file (`check.ts`, or `check.ts#name`) as a verifier. It runs in a process
 * that is kept warm and replaced when it hangs or exits, so that nothing it does or prints reaches this one.
 */
export function moduleVerifier(reference: string, options: ProcessOptions = {}): ModuleVerifier {
  const cwd = folderOf(options);
  const [, file = reference, name = ''] = /^(.+)#([^#/\\.]*)$/.exec(reference) ?? [];
  if (!isFile(resolve(cwd, file))) {
    throw new MustfailError('input', `${file}: there is no such file. Give the path of the verifier's module.`);
  }
  if (OTHER_LANGUAGE.test(file)) {
    const mend = /\.py$/i.test(file)
      ? 'Give it to pythonVerifier().'
      : "Run it as a command, as in --command 'ruby check.rb {} {context}'.";
    throw new MustfailError('usage', `${file} is not a TypeScript or JavaScript module. ${mend}`);
  }
  const warm = keepWarm({
    command: [
      process.execPath,
      builtFile('harness/verifiers/module-host.js'),
      file,
      name,
      modeWithoutExit(options.verdict),
    ],
    cwd,
    env: { ...process.env, ...options.env },
    channel: 'ipc',
    loadMs: LOAD_LIMIT_MS,
    code: 'input',
    problemOf: ({ type, reason }) => (type === 'broken' ? String(reason) : undefined),
    explain({ killed, signal, code }) {
      if (killed === undefined) return `${file} ended its process with ${signal ?? `exit code ${code}`}.`;
      // The host's own reasons are whole sentences that name the file.
      return killed.startsWith(file) ? killed : `The process for ${file} ${killed}.`;
    },
  });

  async function verify(artifact: unknown, context: unknown, call: CallDetails): Promise<VerifierResult> {
    const answer = await warm.call({ artifact, context, bytes: call.bytes, given: call.arguments }, call.signal);
    const result = 'lost' in answer ? errorResult(answer.lost) : resultOf(answer.reply.result);
    return withoutPaths(result, [cwd]);
  }

  const ready = async (): Promise<void> => void (await warm.host().ready);
  return passingAt(Object.assign(verify, { ready, close: warm.close }), options.passAt);
}
