import { replyAsCountedIn } from '../../harness/migrations/grid.js';
import { costOfReply, sumCosts } from '../../recorder/cost.js';
import type { Prices } from '../../recorder/types.js';
import { count, noCounts, ranked } from '../figures/counts.js';
import type { Spending, Tokens } from '../figures/types.js';
import type { Trace } from '../types.js';
import { callsOf, exchangesOf, type ReadExchange } from './calls.js';

export function noSpending(): Spending {
  return { attempts: 0, calls: 0, stops: noCounts(), tokens: null, callsWithoutUsage: 0, cost: 0 };
}

/** A call that the recorder retried counts once, by how it ended, though every try is paid for. */
export function spendingOf(attempts: readonly Trace[], prices: Prices): Spending {
  const spending = { ...noSpending(), attempts: attempts.length };
  for (const { reply } of attempts.flatMap(callsOf).filter(isOwn)) {
    spending.calls++;
    count(spending.stops, reply.stop);
    if (!reply.usage && reply.stop !== 'failed') spending.callsWithoutUsage++;
  }
  const costs = attempts.flatMap((trace) =>
    exchangesOf(trace)
      .filter(isOwn)
      .map(({ exchange, request, reply: read }) => {
        const reply = replyAsCountedIn(trace, read);
        addTokens(spending, reply.usage);
        return costOfReply(exchange, reply, request.model, prices);
      }),
  );
  spending.cost = sumCosts(costs);
  return spending;
}

/** A reply that is given again is counted in the run that paid for it. */
function isOwn({ exchange }: ReadExchange): boolean {
  return !exchange.reused;
}

export function addSpending(total: Spending, part: Spending): void {
  total.attempts += part.attempts;
  total.calls += part.calls;
  for (const [stop, times] of ranked(part.stops)) count(total.stops, stop, times);
  addTokens(total, part.tokens);
  total.callsWithoutUsage += part.callsWithoutUsage;
  if (part.cost !== 0) total.cost = sumCosts([total.cost, part.cost]);
}

function addTokens(total: Spending, tokens: Tokens | null): void {
  if (!tokens) return;
  total.tokens ??= { input: 0, output: 0, cached: 0, reasoning: 0 };
  for (const kind of ['input', 'output', 'cached', 'reasoning'] as const) total.tokens[kind] += tokens[kind];
}
