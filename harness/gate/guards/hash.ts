import { digestText } from '../../base/digest.js';
import type { Guard } from './types.js';

export const hash: Guard = {
  on: 'by default',
  atDelivery: ({ bytes, receipt }) =>
    digestText(bytes) === receipt.digests.artifact ? null : 'These are not the bytes that were verified.',
};
