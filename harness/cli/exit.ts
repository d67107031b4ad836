import type { ErrorCode } from '../base/error.js';
import { flushOutput, note } from './output.js';

export const Exit = { held: 0, finding: 1, badInput: 2, unmeasured: 3, interrupted: 130 } as const;

export const exitOfError: Record<ErrorCode, number> = {
  usage: Exit.badInput,
  input: Exit.badInput,
  format: Exit.badInput,
  endpoint: Exit.unmeasured,
  replay: Exit.unmeasured,
  environment: Exit.unmeasured,
  interrupted: Exit.interrupted,
};

export const exitOfResult = { pass: Exit.held, fail: Exit.finding, inconclusive: Exit.unmeasured } as const;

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

/** Aborts on the first Ctrl-C or SIGTERM, so that work can stop in order. The second one exits at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => (controller.signal.aborted ? exitNow(Exit.interrupted) : controller.abort()));
  }
  return controller.signal;
}
