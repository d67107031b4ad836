import { digestText } from '../../base/digest.js';
import type { Presentation } from './types.js';

export function hashGuard({ bytes, receipt }: Pick<Presentation, 'bytes' | 'receipt'>): string | null {
  return digestText(bytes) === receipt.digests.artifact ? null : 'These are not the bytes that were verified.';
}
