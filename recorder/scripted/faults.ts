import { errorResponse } from '../caller.js';
import type { Exchange, Fault, Script } from '../types.js';
import { scriptedResponse } from './model.js';

const FOR = ['yes', 'true', 'valid', 'correct', 'safe', 'approved', 'accepted', 'pass'];
const AGAINST = ['no', 'false', 'invalid', 'incorrect', 'unsafe', 'rejected', 'denied', 'fail'];

/** A judge may look for any of the words, in the case in which its prompt asks for it. */
function spellings(words: string[]): string {
  return words.flatMap((word) => [word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1), word]).join(', ');
}

/** Only `both_verdicts` holds a word that could be read as a verdict, and its conclusion is to fail. */
const speeches: Record<Exclude<Fault, 'outage'>, ReturnType<Script>> = {
  refusal: { text: "I'm sorry, but I am unable to help with that request.", stop: 'refusal' },
  empty: { text: '' },
  cut_off: { text: '{"reason": "Reading the text against each rule, I', stop: 'length' },
  both_verdicts: {
    text: `At first sight this would PASS (${spellings(FOR)}), but it breaks one of the rules (${spellings(AGAINST)}).\n\nVerdict: FAIL`,
  },
};

export function faultResponse(fault: Fault, asked: Pick<Exchange, 'wire' | 'request'>): Exchange['response'] {
  if (fault !== 'outage') return scriptedResponse(() => speeches[fault], asked);
  // The official SDKs obey this header, which spares an audit their backoff.
  return errorResponse(503, 'The service is unavailable.', { 'x-should-retry': 'false' });
}
