import type { AgentResult } from '../../frameworks/types.js';
import type { TraceEnd } from '../../ledger/types.js';
import { readReply } from '../../recorder/read.js';
import type { Exchange } from '../../recorder/types.js';
import { packageRoot } from '../base/package.js';
import { withoutFolders } from '../base/without-folders.js';

export type Ending = Omit<TraceEnd, 'type' | 'durationMs'>;

/** A task that calls the model directly ends with no answer. */
export type StepsResult = AgentResult | { ending: 'answered'; answer: null };

/** These blame the request, which the model or the framework wrote. Sending it again would change nothing. */
const BAD_REQUEST = [400, 413, 422];

export function stoppedBy(reason: string): Ending {
  return { ending: 'error', answer: null, error: reason, infrastructure: true };
}

/** A framework may take a reply that was cut off for an answer, so the wire has the last word on how a run ended. */
export function endingOf(result: StepsResult, exchanges: readonly Exchange[]): Ending {
  if (result.ending === 'worker_died') return stoppedBy(portable(result.message));
  const failure = endpointFailure(exchanges);
  if (result.ending === 'timeout') return { ending: 'timeout', answer: null, ...(failure && { infrastructure: true }) };
  if (failure) return stoppedBy(failure);
  if (result.ending === 'error') return { ending: 'error', answer: null, error: portable(result.message) };
  return { ending: result.ending, answer: result.ending === 'answered' ? result.answer : null };
}

function portable(message: string): string {
  return withoutFolders(message, [process.cwd(), packageRoot]);
}

function endpointFailure(exchanges: readonly Exchange[]): string | undefined {
  const lastAttempts = new Map(exchanges.map((exchange) => [exchange.call, exchange]));
  for (const exchange of lastAttempts.values()) {
    if (BAD_REQUEST.includes(exchange.response?.status ?? 0)) continue;
    const { stop, error } = readReply(exchange);
    if (stop === 'failed' || stop === 'cut_off') {
      return `Model call ${exchange.call} ${stop === 'failed' ? 'failed' : 'was cut off'}${error ? `: ${error}` : '.'}`;
    }
  }
  return undefined;
}
