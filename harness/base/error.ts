/**
 * - `usage`: a flag, argument or option is wrong.
 * - `input`: a file or value that the user gave is wrong.
 * - `format`: stored evidence is damaged, or was written by a newer release.
 * - `endpoint`: the model endpoint is down or refuses the key.
 * - `replay`: a request differs from the recorded one.
 * - `environment`: something that the work needs is missing, busy or full.
 * - `interrupted`: the user stopped the work.
 */
export type ErrorCode = 'usage' | 'input' | 'format' | 'endpoint' | 'replay' | 'environment' | 'interrupted';

/** An error that a user can act on. Its message says what is wrong, where, and what to do. */
export class MustfailError extends Error {
  override readonly name = 'MustfailError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isOutage(error: unknown): boolean {
  return error instanceof MustfailError && error.code === 'endpoint';
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
