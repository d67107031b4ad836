import Big from 'big.js';
import { readReply, readRequest } from './read.js';
import type { Exchange, ModelReply, Prices } from './types.js';

/** By exact name only: two snapshots of one model can differ in price. */
export function priceOf(model: string, prices: Prices): Prices[string] | undefined {
  return Object.hasOwn(prices, model) ? prices[model] : undefined;
}

/** In US dollars. `null` is unpriced: the model has no price, or the reply does not say how many tokens it took. */
export function costOf(exchange: Exchange, prices: Prices): number | null {
  return costOfReply(exchange, readReply(exchange), readRequest(exchange).model, prices);
}

/** As `costOf`, for a caller that has already read the exchange. */
export function costOfReply(exchange: Exchange, reply: ModelReply, model: string, prices: Prices): number | null {
  if (exchange.injected || exchange.reused || isFree(exchange)) return 0;
  if (reply.reportedCost !== null) return reply.reportedCost;
  if (!isBillable(reply)) return 0;
  const price = priceOf(model, prices);
  if (!price) return null;
  if (Object.values(price).every((rate) => rate === 0)) return 0;
  if (!reply.usage) return null;
  const { input, output, cached, cacheWrite = 0 } = reply.usage;
  return Big(Math.max(0, input - cached - cacheWrite))
    .times(price.input)
    .plus(Big(cached).times(price.cached ?? price.input))
    .plus(Big(cacheWrite).times(price.cacheWrite ?? price.input))
    .plus(Big(output).times(price.output))
    .times('1e-6')
    .toNumber();
}

function isBillable({ stop, usage, text, reasoning, toolCalls }: ModelReply): boolean {
  return (stop !== 'failed' && stop !== 'cut_off') || Boolean(usage || text || reasoning || toolCalls.length);
}

export function sumCosts(costs: readonly (number | null)[]): number | null {
  let sum = Big(0);
  for (const cost of costs) {
    if (cost === null) return null;
    if (cost !== 0) sum = sum.plus(cost);
  }
  return sum.toNumber();
}

export function isFree({ resource }: Pick<Exchange, 'resource'>): boolean {
  return resource === 'models' || resource === 'moderations';
}
