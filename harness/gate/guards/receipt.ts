import { digestJson } from '../../base/digest.js';
import { DELIVERY_GUARDS, withAlwaysOn } from '../guard-names.js';
import type { Presentation } from './types.js';

export function receiptGuard({ spec, guards, context, receipt }: Presentation): string | null {
  if (receipt.digests.spec !== spec.digest) return 'The receipt is for another spec.';
  if (receipt.digests.context !== digestJson(context)) return 'The receipt is for another context.';
  const issuedWith = withAlwaysOn(receipt.guards);
  const lacking = guards.filter((guard) => !DELIVERY_GUARDS.includes(guard) && !issuedWith.includes(guard));
  return lacking.length > 0 ? `The receipt was issued without ${lacking.join(', ')}, which this gate demands.` : null;
}
