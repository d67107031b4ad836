import { digestJson } from '../../base/digest.js';
import type { Guard } from './types.js';

export const receipt: Guard = {
  on: 'always',
  atDelivery({ spec, demanded, context, receipt: { digests, guards } }) {
    if (digests.spec !== spec.digest) return 'The receipt is for another spec.';
    if (digests.context !== digestJson(context)) return 'The receipt is for another context.';
    const lacking = demanded.filter((guard) => !guards.includes(guard));
    return lacking.length > 0 ? `The receipt was issued without ${lacking.join(', ')}, which this gate demands.` : null;
  },
};
