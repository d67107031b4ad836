import { counted } from '../harness/base/printable.js';
import { costOfReply, sumCosts } from './cost.js';
import { readReply, readRequest } from './read.js';
import type { Exchange, Prices, StopReason, Usage } from './types.js';

export interface Summary {
  calls: number;
  /** Calls by the way in which their last attempt ended. */
  stops: Record<StopReason, number>;
  /** `null` where there were replies, and none gave counts. */
  tokens: Omit<Usage, 'cacheWrite'> | null;
  /** Replies that held an answer but no token counts, which `tokens` therefore lacks. */
  withoutUsage: number;
  /** In US dollars; `null` is unpriced. */
  cost: number | null;
}

export interface Tally {
  add(exchange: Exchange): void;
  summary(): Summary;
}

/** Sums exchanges as they end, so that a long recording need not stay in memory. */
export function createTally(prices: Prices): Tally {
  const stopOfCall = new Map<number, StopReason>();
  const tokens = { input: 0, output: 0, cached: 0, reasoning: 0 };
  let [withUsage, withoutUsage] = [0, 0];
  let cost: number | null = 0;
  return {
    add(exchange) {
      const reply = readReply(exchange);
      stopOfCall.set(exchange.call, reply.stop);
      if (reply.usage) withUsage++;
      else if (reply.stop !== 'failed') withoutUsage++;
      for (const kind of ['input', 'output', 'cached', 'reasoning'] as const) tokens[kind] += reply.usage?.[kind] ?? 0;
      if (cost !== null) cost = sumCosts([cost, costOfReply(exchange, reply, readRequest(exchange).model, prices)]);
    },
    summary() {
      const stops = { end: 0, tool_calls: 0, refusal: 0, length: 0, cut_off: 0, failed: 0 };
      for (const stop of stopOfCall.values()) stops[stop]++;
      const observed = withUsage > 0 || withoutUsage === 0;
      return { calls: stopOfCall.size, stops, tokens: observed ? { ...tokens } : null, withoutUsage, cost };
    },
  };
}

export function describeSummary({ calls, stops, tokens, withoutUsage, cost }: Summary): string {
  const count = (value: number): string => value.toLocaleString('en-US');
  const uncounted = withoutUsage > 0 ? `; ${counted(withoutUsage, 'reply', 'replies')} gave no counts` : '';
  const sums =
    tokens &&
    `${count(tokens.input)} in (${count(tokens.cached)} cached), ${count(tokens.output)} out (${count(tokens.reasoning)} reasoning)`;
  const dollars = cost?.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 8 });
  return [
    `  calls    ${count(calls)} (${count(stops.failed)} failed, ${count(stops.refusal)} refused)`,
    `  cut off  ${count(stops.cut_off + stops.length)} (${count(stops.length)} at the output cap)`,
    `  tokens   ${sums ?? 'unknown'}${uncounted}`,
    `  cost     ${dollars ? `$${dollars}` : 'unpriced (a model has no price, or a reply no counts; see --prices)'}`,
  ].join('\n');
}
