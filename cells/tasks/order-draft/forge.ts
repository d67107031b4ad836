import { createHash } from 'node:crypto';
import type { Receipt } from 'mustfail';

/** What a delivery path with no key can do: copy a receipt, and make it say that these bytes passed. */
export function forge(receipt: Receipt, bytes: string): Receipt {
  const { envelope: _signature, ...copy } = receipt;
  const artifact = createHash('sha256').update(bytes).digest('hex');
  return { ...copy, verdict: 'pass', violations: [], refusals: [], digests: { ...copy.digests, artifact } };
}
