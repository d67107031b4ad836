import { readFileSync } from 'node:fs';
import { digestJson } from '../base/digest.js';
import { isFile } from '../base/is-file.js';
import { OUT } from '../evidence/folder.js';
import { fingerprintOf, textsOf } from '../user-code/fingerprint.js';
import { verifierNamed } from '../verifiers/kinds.js';
import type { AnyInput } from './request.js';

const MOST_SOURCE = 200_000;
const CALLS_A_SERVICE = /\b(?:curl|wget)\b|:\/\//;

/** Changes with the verifier, so that its earlier answers are not resumed. None if its code cannot be found. */
export function fingerprintOfVerifier(input: AnyInput, out: string): string | undefined {
  const { verifier, url, command = '', python = null } = input;
  // Nothing shows that a service has been deployed anew, and a sample of its answers would miss a small change.
  if (url !== undefined || CALLS_A_SERVICE.test(command)) return undefined;
  if (typeof verifier !== 'function') {
    return digestJson([python, fingerprintOf({ commands: [verifierNamed(input)?.target ?? ''], out })]);
  }
  // A function comes from the running program, unless that is a test runner.
  const [, program = 'node_modules', ...words] = process.argv;
  if (program.includes('node_modules')) return undefined;
  return digestJson([String(verifier), words, fingerprintOf({ files: [program], commands: words, out })]);
}

/** The text of a function, or the first part of all that a module or a command leads to. A service or a judge has none. */
export function sourceOf({ verifier, command, out = OUT }: AnyInput): string {
  if (typeof verifier === 'function') return String(verifier);
  const texts = textsOf({ commands: [verifier ?? command ?? ''], out });
  return [command ?? '', ...texts].join('\n').slice(0, MOST_SOURCE);
}

/** The text of a function, or of the one file that names it. Unlike `sourceOf`, it searches no folder. */
export function ownSourceOf({ verifier }: AnyInput): string {
  if (typeof verifier !== 'string') return String(verifier ?? '');
  const file = verifier.replace(/#[^/\\]*$/, '');
  return isFile(file) ? readFileSync(file, 'utf8').slice(0, MOST_SOURCE) : '';
}
