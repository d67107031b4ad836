import { Exit } from './exit.js';
import { flushOutput, note } from './output.js';

/** Time for workers and connections that were told to close to do so. */
const LINGER_MS = 1000;

let concluded = false;

/** A verifier written as a script may call `process.exit`, and its 0 would say that everything held. */
export function guardExitCode(): void {
  process.on('exit', () => {
    if (concluded) return;
    note('error: The process ended before the command did. Code that it loads must return, not call process.exit().');
    process.exitCode = Exit.unmeasured;
  });
}

export function exitNow(code: number): never {
  concluded = true;
  return process.exit(code);
}

/** A cell's open connection, or a verifier that never answered, must not keep a finished command alive. */
export function exitSoon(): void {
  concluded = true;
  setTimeout(() => flushOutput().then(() => process.exit()), LINGER_MS).unref();
}
