import type { ErrorCode } from '../base/error.js';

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
