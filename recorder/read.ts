import { costOfReply, sumCosts } from './cost.js';
import { readReply, readRequest } from './readers/index.js';
import type { Exchange, ModelCall, Prices } from './types.js';

export { readReply, readRequest };

/** The attempts of each call, both in the order in which they began. */
export function attemptsByCall(exchanges: readonly Exchange[]): Exchange[][] {
  const calls = new Map<number, Exchange[]>();
  for (const exchange of exchanges.toSorted((a, b) => a.call - b.call || a.attempt - b.attempt)) {
    const attempts = calls.get(exchange.call);
    if (attempts) attempts.push(exchange);
    else calls.set(exchange.call, [exchange]);
  }
  return [...calls.values()];
}

/** What the callers saw: each call with the reply of its last attempt and the cost of them all. */
export function modelCalls(exchanges: readonly Exchange[], prices: Prices): ModelCall[] {
  return attemptsByCall(exchanges).map((attempts) => {
    const last = attempts.at(-1) as Exchange;
    const [request, reply] = [readRequest(last), readReply(last)];
    const costs = attempts.map((attempt) =>
      costOfReply(attempt, attempt === last ? reply : readReply(attempt), request.model, prices),
    );
    return { label: last.label ?? null, request, reply, status: last.response?.status ?? null, cost: sumCosts(costs) };
  });
}
