import { counted, printable } from '../harness/base/printable.js';
import { costOfReply, isFree, sumCosts } from './cost.js';
import { readReply, readRequest } from './read.js';
import { toolCallForm } from './tool-calls.js';
import type { Exchange, Prices, StopReason, Usage } from './types.js';

const MOST_PATHS = 20;

export interface Summary {
  calls: number;
  /** Calls by the way in which their last attempt ended. */
  stops: Record<StopReason, number>;
  /** `null` where there were replies, and none gave counts. */
  tokens: Omit<Usage, 'cacheWrite' | 'unlisted'> | null;
  /** Replies that held an answer but no token counts, which `tokens` therefore lacks. */
  withoutUsage: number;
  /** In US dollars; `null` is unpriced. */
  cost: number | null;
  /** Requests that the recorder does not forward, by method and path. They count as calls that failed. */
  unsupported: { request: string; count: number }[];
  /** Replies that held a tool call as text, if the server parsed none at all. */
  toolCallsAsText: number;
}

export interface CallTally {
  add(exchange: Exchange): void;
  addUnsupported(request: string): void;
  summary(): Summary;
}

/** Sums exchanges as they end, so that a long recording need not stay in memory. */
export function createTally(prices: Prices): CallTally {
  const stopOfCall = new Map<number, StopReason>();
  const tokens = { input: 0, output: 0, cached: 0, reasoning: 0 };
  let [withUsage, withoutUsage] = [0, 0];
  let cost: number | null = 0;
  const unsupported = new Map<string, number>();
  const forms = { parsed: 0, text: 0 };
  return {
    add(exchange) {
      const reply = readReply(exchange);
      stopOfCall.set(exchange.call, reply.stop);
      if (reply.usage) withUsage++;
      else if (reply.stop !== 'failed' && !isFree(exchange)) withoutUsage++;
      for (const kind of ['input', 'output', 'cached', 'reasoning'] as const) tokens[kind] += reply.usage?.[kind] ?? 0;
      const form = forms.parsed === 0 && toolCallForm([exchange]);
      if (form) forms[form]++;
      if (cost !== null) cost = sumCosts([cost, costOfReply(exchange, reply, readRequest(exchange).model, prices)]);
    },
    addUnsupported(request) {
      const name = unsupported.size < MOST_PATHS || unsupported.has(request) ? request : 'others';
      unsupported.set(name, (unsupported.get(name) ?? 0) + 1);
    },
    summary() {
      const stops = { end: 0, tool_calls: 0, refusal: 0, length: 0, cut_off: 0, failed: 0 };
      for (const stop of stopOfCall.values()) stops[stop]++;
      for (const count of unsupported.values()) stops.failed += count;
      const observed = withUsage > 0 || withoutUsage === 0;
      return {
        calls: Object.values(stops).reduce((sum, count) => sum + count),
        stops,
        tokens: observed ? { ...tokens } : null,
        withoutUsage,
        cost,
        unsupported: [...unsupported].map(([request, count]) => ({ request, count })),
        toolCallsAsText: forms.parsed > 0 ? 0 : forms.text,
      };
    },
  };
}

export function describeSummary({ calls, stops, tokens, withoutUsage, cost, unsupported }: Summary): string {
  const count = (value: number): string => value.toLocaleString('en-US');
  const uncounted = withoutUsage > 0 ? `; ${counted(withoutUsage, 'reply', 'replies')} gave no counts` : '';
  const sums =
    tokens &&
    `${count(tokens.input)} in (${count(tokens.cached)} cached), ${count(tokens.output)} out (${count(tokens.reasoning)} reasoning)`;
  const dollars = cost?.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 8 });
  return [
    `  calls    ${count(calls)} (${count(stops.failed)} failed, ${count(stops.refusal)} refused)`,
    ...unsupported.map(
      ({ request, count: times }) =>
        `  not sent ${count(times)} to ${printable(request).slice(0, 100)}, which the recorder does not forward`,
    ),
    `  cut off  ${count(stops.cut_off + stops.length)} (${count(stops.length)} at the output cap)`,
    `  tokens   ${sums ?? 'unknown'}${uncounted}`,
    `  cost     ${dollars ? `$${dollars}` : 'unpriced (a model has no price, or a reply no counts; see --prices)'}`,
  ].join('\n');
}
